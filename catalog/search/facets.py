"""Narrowing a search by facets, and counting what each further choice would give."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from django.utils.text import slugify
from tantivy import Query

from canon.places.countries import country_code
from catalog.models import Category, OwnField
from catalog.models.own_field import MAX_CHOICES
from catalog.search.background import in_thread
from catalog.search.labels import label
from catalog.search.matching import all_of, any_of, term
from catalog.search.request import FACETS, Search
from catalog.search.schema import own_column, own_term
from catalog.search.snapshot import Snapshot
from catalog.search.works import Works

MAX_LISTED_WORDS = 30  # of a facet whose values have no fixed list
MAX_LISTED_VALUES = {facet: 300 if facet in ("category", "year", "country") else MAX_LISTED_WORDS for facet in FACETS}
MAX_REMEMBERED_COUNTS = 200
MIN_COUNTED_VALUES = 1000  # in each segment of the index, so that the listed counts are exact


@dataclass(frozen=True, slots=True)
class Choice:
    value: str  # as an address has it
    label: str
    count: int
    chosen: bool
    is_subcategory: bool = False


class Choices(list[Choice]):
    title = ""
    is_cut = False  # the results have more values than are listed


_Counts = dict[str, dict[str, int]]
_Sizes = dict[str, int]  # how many values to list, by the column of the index


class Facets:
    def __init__(
        self,
        search: Search,
        categories: Sequence[Category],
        limits: Sequence[Query] = (),
        own_fields: Sequence[OwnField] = (),
    ) -> None:
        """`own_fields` are the topic's public ones. A choice in any other is dropped."""
        self._limits = limits  # which hold whatever is chosen
        self._categories = {category.slug: category for category in categories}
        self._slugs = {str(category.pk): category.slug for category in categories}
        self._own = {own.key: own for own in own_fields}
        known = (facet for facet in search.chosen if facet in FACETS or facet in self._own)
        self.search = replace(search, chosen={facet: self._tidy(facet, search.chosen[facet]) for facet in known})
        self._filters = {facet: self._filter(facet, values) for facet, values in self.search.chosen.items() if values}
        self._columns = {facet: facet for facet in FACETS} | {
            own.key: own_column(own) for own in own_fields if own.is_facet
        }

    def narrow(self, query: Query, ignoring: str = "") -> Query:
        return all_of(
            [query, *self._limits, *(narrower for facet, narrower in self._filters.items() if facet != ignoring)]
        )

    def count(
        self, index: Snapshot, found: Query, works: Works | None = None, is_large: bool = False
    ) -> dict[str, Choices]:
        """Choosing a second value of a facet widens the search, so a facet's counts ignore its own choices.

        Each of the `works` counts once, however many of its members have a value. An own field that is no facet lists
        only what is chosen. A large result is counted in two threads.
        """
        widening = [facet for facet in self._filters if facet in self._columns and not self._needs_all(facet)]
        count = _count if self.search.text or self._limits else _remembered_count
        narrowed, others = self.narrow(found), [facet for facet in self._columns if facet not in widening]
        half = len(others) // 2 if is_large and not works else 0
        beside = in_thread(count, index, narrowed, self._sizes(others[:half]), works) if half else None
        by_column = count(index, narrowed, self._sizes(others[half:]), works) | (beside.result() if beside else {})
        for facet in widening:
            by_column |= count(index, self.narrow(found, ignoring=facet), self._sizes([facet]), works)
        counts = {facet: by_column[column] for facet, column in self._columns.items()}
        cut = {facet for facet, values in counts.items() if len(values) > self._most_listed(facet)}
        for facet in cut:
            counts[facet].popitem()
        counts["category"] = {self._slugs[pk]: n for pk, n in counts["category"].items() if pk in self._slugs}
        for facet in (key for key, own in self._own.items() if key in counts and not own.has_choices):
            counts[facet] = _in_one_case(counts[facet], self.search.chosen.get(facet, ()))
        for facet, values in self.search.chosen.items():
            for value in set(values) - set(counts.setdefault(facet, {})):
                having = all_of([self.narrow(found, facet), self._has(facet, value)])
                counts[facet][value] = index.count(having) - (works.surplus(having) if works else 0)
        listed = {}
        for facet in dict.fromkeys(["category", *self._own, *FACETS]):
            if facet in counts:
                listed[facet] = choices = Choices(self._choices(facet, counts[facet]))
                choices.title, choices.is_cut = FACETS.get(facet) or self._own[facet].name, facet in cut
        return listed

    def _most_listed(self, facet: str) -> int:
        if own := self._own.get(facet):
            return MAX_CHOICES if own.has_choices else MAX_LISTED_WORDS
        return MAX_LISTED_VALUES[facet]

    def _sizes(self, facets: Iterable[str]) -> _Sizes:
        return {self._columns[facet]: self._most_listed(facet) for facet in facets}

    def _tidy(self, facet: str, values: Iterable[str]) -> tuple[str, ...]:
        if own := self._own.get(facet):
            return tuple(dict.fromkeys(map(own.spelt, values)))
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
        if own := self._own.get(facet):
            return term("own_terms", own_term(own, value))
        if facet != "category":
            return term(facet, value)
        return term(facet, str(self._categories[value].pk)) if value in self._categories else Query.empty_query()

    def _choices(self, facet: str, counts: Mapping[str, int]) -> list[Choice]:
        chosen = self.search.chosen.get(facet, ())
        choices = [Choice(value, self._label(facet, value), n, value in chosen) for value, n in counts.items()]
        if facet == "year":
            return sorted(choices, key=lambda choice: choice.value, reverse=True)
        choices.sort(key=lambda choice: (-choice.count, choice.label.casefold()))
        if (own := self._own.get(facet)) and own.has_choices:  # in the curator's order
            places = {value: place for place, value in enumerate(own.choices)}
            choices.sort(key=lambda choice: places.get(choice.value, len(places)))
        return self._nested(choices) if facet == "category" else choices

    def _nested(self, choices: list[Choice]) -> list[Choice]:
        """Each subcategory follows its parent."""
        places = {choice.value: place for place, choice in enumerate(choices)}
        parents = {
            slug: parent
            for slug, category in self._categories.items()
            if (parent := self._slugs.get(str(category.parent_id))) in places
        }
        choices.sort(key=lambda choice: (places[parents.get(choice.value) or choice.value], choice.value in parents))
        return [replace(choice, is_subcategory=True) if choice.value in parents else choice for choice in choices]

    def _label(self, facet: str, value: str) -> str:
        known = facet == "category" and value in self._categories
        return self._categories[value].name if known else label(facet, value)


def _in_one_case(counts: Mapping[str, int], chosen: Iterable[str]) -> dict[str, int]:
    """The tags "DIY" and "diy" are one, under the spelling that was chosen or else the commonest."""
    spellings = {value.casefold(): value for value in (*sorted(counts, key=counts.__getitem__), *chosen)}
    totals: dict[str, int] = {}
    for value, count in counts.items():
        spelling = spellings[value.casefold()]
        totals[spelling] = totals.get(spelling, 0) + count
    return totals


def _country(value: str) -> str:
    return country_code(value) or value.upper()


def _remembered_count(index: Snapshot, query: Query, facets: _Sizes, works: Works | None) -> _Counts:
    """Browsing counts the most resources, and all visitors ask for the same few counts."""
    key = f"{facets} {bool(works)} {query!r}"
    if not (counts := index.memory.get(key)):
        if len(index.memory) >= MAX_REMEMBERED_COUNTS:
            index.memory.clear()
        counts = index.memory[key] = _count(index, query, facets, works)
    return {facet: dict(values) for facet, values in counts.items()}


def _count(index: Snapshot, query: Query, facets: _Sizes, works: Works | None) -> _Counts:
    """The commonest values first, with one more than is listed if there are more."""
    surplus = works.facet_surplus(query) if works else Counter()
    # Each value that loses some of its count may give its place to one that had fewer.
    losers = Counter(facet for facet, _ in surplus)
    sizes = {facet: min(facets[facet] + 1 + losers[facet], MIN_COUNTED_VALUES) for facet in facets}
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
        counts[facet] = dict(values.most_common(facets[facet] + 1))
    return counts
