"""Narrowing a search by facets, and counting what each further choice would give."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from django.utils.text import slugify
from tantivy import Query

from canon.places.countries import country_code
from catalog.models import Category
from catalog.search.labels import label
from catalog.search.matching import all_of, any_of, term
from catalog.search.request import FACETS, Search
from catalog.search.snapshot import Snapshot
from catalog.search.works import Works

MAX_LISTED_VALUES = {facet: 300 if facet in ("category", "year", "country") else 30 for facet in FACETS}
MAX_REMEMBERED_COUNTS = 200
MIN_COUNTED_VALUES = 1000  # in each segment of the index, so that the listed counts are exact


@dataclass(frozen=True, slots=True)
class Choice:
    value: str  # as an address has it
    label: str
    count: int
    chosen: bool


class Choices(list[Choice]):
    is_cut = False  # the results have more values than are listed


_Counts = dict[str, dict[str, int]]


class Facets:
    def __init__(self, search: Search, categories: Sequence[Category], limits: Sequence[Query] = ()) -> None:
        self._limits = limits  # which hold whatever is chosen
        self._categories = {category.slug: category for category in categories}
        self._slugs = {str(category.pk): category.slug for category in categories}
        self.search = replace(search, chosen={facet: self._tidy(facet, v) for facet, v in search.chosen.items()})
        self._filters = {facet: self._filter(facet, values) for facet, values in self.search.chosen.items() if values}

    def narrow(self, query: Query, ignoring: str = "") -> Query:
        return all_of(
            [query, *self._limits, *(narrower for facet, narrower in self._filters.items() if facet != ignoring)]
        )

    def count(self, index: Snapshot, found: Query, works: Works | None = None) -> dict[str, Choices]:
        """Choosing a second value of a facet widens the search, so a facet's counts ignore its own choices.

        Each of the `works` counts once, however many of its members have a value.
        """
        widening = [facet for facet in self._filters if not self._needs_all(facet)]
        count = _count if self.search.text or self._limits else _remembered_count
        counts = count(index, self.narrow(found), [facet for facet in FACETS if facet not in widening], works)
        for facet in widening:
            counts |= count(index, self.narrow(found, ignoring=facet), [facet], works)
        cut = {facet for facet, values in counts.items() if len(values) > MAX_LISTED_VALUES[facet]}
        for facet in cut:
            counts[facet].popitem()
        counts["category"] = {self._slugs[pk]: n for pk, n in counts["category"].items() if pk in self._slugs}
        for facet, values in self.search.chosen.items():
            for value in set(values) - set(counts[facet]):
                having = all_of([self.narrow(found, facet), self._has(facet, value)])
                counts[facet][value] = index.count(having) - (works.surplus(having) if works else 0)
        listed = {facet: Choices(self._choices(facet, counts[facet])) for facet in FACETS}
        for facet in cut:
            listed[facet].is_cut = True
        return listed

    def _tidy(self, facet: str, values: Iterable[str]) -> tuple[str, ...]:
        spell = {"category": self._slug, "country": _country, "site": str.lower, "type": str.lower}.get(facet, str)
        return tuple(dict.fromkeys(map(spell, values)))

    def _slug(self, value: str) -> str:
        """A slug is made from a category's first name, so that name still finds it after it is renamed."""
        if value in self._categories:
            return value
        named = (c for c in self._categories.values() if value.casefold() == c.name.casefold())
        once_named = (c for c in self._categories.values() if {value, slugify(value)} & {c.slug, *c.former_slugs})
        return next((category.slug for category in (*named, *once_named)), value)

    def _needs_all(self, facet: str) -> bool:
        return facet == "category" and self.search.all_categories

    def _filter(self, facet: str, values: Iterable[str]) -> Query:
        return (all_of if self._needs_all(facet) else any_of)([self._has(facet, value) for value in values])

    def _has(self, facet: str, value: str) -> Query:
        if facet != "category":
            return term(facet, value)
        return term(facet, str(self._categories[value].pk)) if value in self._categories else Query.empty_query()

    def _choices(self, facet: str, counts: Mapping[str, int]) -> list[Choice]:
        chosen = self.search.chosen.get(facet, ())
        choices = [Choice(value, self._label(facet, value), n, value in chosen) for value, n in counts.items()]
        if facet == "year":
            return sorted(choices, key=lambda choice: choice.value, reverse=True)
        return sorted(choices, key=lambda choice: (-choice.count, choice.label.casefold()))

    def _label(self, facet: str, value: str) -> str:
        known = facet == "category" and value in self._categories
        return self._categories[value].name if known else label(facet, value)


def _country(value: str) -> str:
    return country_code(value) or value.upper()


def _remembered_count(index: Snapshot, query: Query, facets: Sequence[str], works: Works | None) -> _Counts:
    """Browsing counts the most resources, and all visitors ask for the same few counts."""
    key = f"{facets} {bool(works)} {query!r}"
    if not (counts := index.memory.get(key)):
        if len(index.memory) >= MAX_REMEMBERED_COUNTS:
            index.memory.clear()
        counts = index.memory[key] = _count(index, query, facets, works)
    return {facet: dict(values) for facet, values in counts.items()}


def _count(index: Snapshot, query: Query, facets: Sequence[str], works: Works | None) -> _Counts:
    """The commonest values first, with one more than is listed if there are more."""
    surplus = works.facet_surplus(query) if works else Counter()
    # Each value that loses some of its count may give its place to one that had fewer.
    losers = Counter(facet for facet, _ in surplus)
    sizes = {facet: min(MAX_LISTED_VALUES[facet] + 1 + losers[facet], MIN_COUNTED_VALUES) for facet in facets}
    wanted = {
        facet: {"terms": {"field": facet, "size": size, "segment_size": MIN_COUNTED_VALUES}}
        for facet, size in sizes.items()
    }
    answer = index.searcher.aggregate(index.public(query), wanted)
    counts = {}
    for facet in facets:
        values = Counter({bucket["key"]: bucket["doc_count"] for bucket in answer[facet]["buckets"]})
        if losers[facet]:
            values.subtract({value: surplus[facet, value] for value in values})
        counts[facet] = dict(values.most_common(MAX_LISTED_VALUES[facet] + 1))
    return counts
