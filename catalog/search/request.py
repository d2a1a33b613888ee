"""What someone asks for, and how that is written in an address. The site, the API and the command share it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.db import models
from django.http import QueryDict

PAGE_SIZE = 20
MAX_PAGE_SIZE = 100
MAX_QUERY_WORDS = 500
MAX_QUERY_CHARS = 10_000
MAX_CHOSEN_VALUES = 100  # in one facet

FACETS = {
    "category": "Category",
    "type": "Type",
    "year": "Year",
    "keyword": "Keyword",
    "country": "Country",
    "region": "Region",
    "site": "Site",
    "format": "Format",
    "language": "Language",
}


class Sort(models.TextChoices):
    RELEVANCE = "relevance", "Best match"
    PUBLISHED = "date", "Latest published"
    ADDED = "added", "Newest added"
    REFERRALS = "referrals", "Most referred to"


@dataclass(frozen=True)
class Search:
    text: str = ""
    chosen: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # values by facet, of which any will do
    all_categories: bool = False  # a resource must be in every chosen category
    sort: str = Sort.RELEVANCE
    page: int = 1
    page_size: int = PAGE_SIZE

    def parameters(self) -> list[tuple[str, str]]:
        """Its part of an address, without what goes without saying."""
        pairs = [
            ("q", self.text),
            *((facet, value) for facet, values in self.chosen.items() for value in values),
            ("category_match", "all" if self.all_categories else ""),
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


class _Options(forms.Form):
    category_match = forms.ChoiceField(
        required=False, choices=[("any", "any"), ("all", "all")], error_messages={"invalid_choice": "Use any or all."}
    )
    sort = forms.ChoiceField(
        required=False, choices=Sort.choices, error_messages={"invalid_choice": f"Use one of {', '.join(Sort.values)}."}
    )
    page = forms.IntegerField(required=False, min_value=1)
    page_size = forms.IntegerField(required=False, min_value=1)


def read_search(parameters: QueryDict) -> tuple[Search, dict[str, list[str]]]:
    """The search that an address asks for, and the mistakes in it by parameter. Those parameters are left out."""
    options = _Options(parameters)
    mistakes = {name: [str(message) for message in messages] for name, messages in options.errors.items()}
    chosen = {}
    for facet in FACETS:
        values = tuple(dict.fromkeys(filter(None, map(_tidy, parameters.getlist(facet)))))
        if len(values) > MAX_CHOSEN_VALUES:
            mistakes[facet] = [f"Choose at most {MAX_CHOSEN_VALUES} values."]
        elif values:
            chosen[facet] = values
    search = Search(
        text=_tidy(parameters.get("q", "")),
        chosen=chosen,
        all_categories=options.cleaned_data.get("category_match") == "all",
        sort=options.cleaned_data.get("sort") or Sort.RELEVANCE,
        page=options.cleaned_data.get("page") or 1,
        page_size=min(options.cleaned_data.get("page_size") or PAGE_SIZE, MAX_PAGE_SIZE),
    )
    return search, mistakes


def _tidy(text: str) -> str:
    return text[:MAX_QUERY_CHARS].replace("\0", " ").strip()
