"""What someone asks for, and how that is written in an address. The site, the API and the command share it."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, field, replace
from typing import Any
from urllib.parse import urlencode

from django.http import QueryDict

from canon.places.distance import Box, Point
from catalog.models import Camera
from catalog.models.own_field import KEY_PREFIX, MAX_OWN_FIELDS
from catalog.search.options import Options, Sort

PAGE_SIZE = 20
MAX_PAGE_SIZE = 100
MAX_QUERY_WORDS = 500
MAX_QUERY_CHARS = 10_000
MAX_CHOSEN_VALUES = 100  # in one facet

FACETS = {
    "state": "State",
    "category": "Category",
    "type": "Type",
    "year": "Year",
    "author": "Author",
    "publisher": "Publisher",
    "keyword": "Keyword",
    "country": "Country",
    "region": "Region",
    "site": "Site",
    "format": "Format",
    "language": "Language",
}


@dataclass(frozen=True)
class Search:
    text: str = ""
    chosen: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # values by facet, of which any will do
    all_categories: bool = False  # a resource must be in every chosen category
    literal: bool = False  # "in Norway" is two more words, and not a place
    point: Point | None = None  # where distances are measured from
    radius_km: float | None = None
    box: Box | None = None
    sort: str = Sort.RELEVANCE
    page: int = 1
    page_size: int = PAGE_SIZE
    part_of: str = ""  # only the parts of the work at this address

    def parameters(self) -> list[tuple[str, str]]:
        """Its part of an address, without what goes without saying."""
        pairs = [
            ("q", self.text),
            *((facet, value) for facet, values in self.chosen.items() for value in values),
            ("part_of", self.part_of),
            ("category_match", "all" if self.all_categories else ""),
            ("literal", "true" if self.literal else ""),
            *(zip(("lat", "lon"), map(str, self.point), strict=True) if self.point else ()),
            ("radius_km", str(self.radius_km or "")),
            ("bbox", ",".join(map(str, astuple(self.box))) if self.box else ""),
            ("sort", self.sort if self.sort != Sort.RELEVANCE else ""),
            ("page_size", str(self.page_size) if self.page_size != PAGE_SIZE else ""),
            ("page", str(self.page) if self.page > 1 else ""),
        ]
        return [(name, value) for name, value in pairs if value]

    def link(self, **changes: Any) -> str:
        """The query string of this search with some changes, which lead back to its first page."""
        return "?" + urlencode(replace(self, **{"page": 1, **changes}).parameters())

    def toggle_link(self, facet: str, value: str) -> str:
        values = self.chosen.get(facet, ())
        toggled = tuple(other for other in values if other != value) if value in values else (*values, value)
        return self.link(chosen={**self.chosen, facet: toggled})


def read_search(
    parameters: QueryDict, page_size: int = PAGE_SIZE, max_page_size: int = MAX_PAGE_SIZE
) -> tuple[Search, dict[str, list[str]]]:
    """The search that an address asks for, and the mistakes in it by parameter. Those parameters are left out."""
    options = Options(parameters)
    mistakes = {name: [str(message) for message in messages] for name, messages in options.errors.items()}
    chosen = {}
    own_keys = [name for name in parameters if name.startswith(KEY_PREFIX)][:MAX_OWN_FIELDS]
    for facet in (*FACETS, *own_keys):
        values = tuple(dict.fromkeys(filter(None, map(_tidy, parameters.getlist(facet)))))
        if len(values) > MAX_CHOSEN_VALUES:
            mistakes[facet] = [f"Choose at most {MAX_CHOSEN_VALUES} values."]
        elif facet == "state" and not set(values) <= set(Camera.State.values):
            mistakes[facet] = [f"Use any of {', '.join(Camera.State.values)}."]
        elif values:
            chosen[facet] = values
    search = Search(
        text=_tidy(parameters.get("q", "")),
        chosen=chosen,
        all_categories=options.cleaned_data.get("category_match") == "all",
        literal=options.cleaned_data.get("literal") == "true",
        point=options.cleaned_data.get("point"),
        radius_km=options.cleaned_data.get("radius_km"),
        box=options.cleaned_data.get("bbox"),
        sort=options.cleaned_data.get("sort") or Sort.RELEVANCE,
        page=options.cleaned_data.get("page") or 1,
        page_size=min(options.cleaned_data.get("page_size") or page_size, max_page_size),
        part_of=options.cleaned_data.get("part_of", ""),
    )
    return search, mistakes


def _tidy(text: str) -> str:
    return text[:MAX_QUERY_CHARS].replace("\0", " ").strip()
