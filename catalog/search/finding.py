"""Answering a search. The index only names resources: what is shown is read from the database, if it is public."""

import math
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property

from django.conf import settings
from django.db.models.functions import Left
from tantivy import Query

from catalog.models import Category, Resource, ResourceText, Topic
from catalog.search.facets import Choice, Facets
from catalog.search.index import current_index, with_ids
from catalog.search.matching import all_of, any_of, match
from catalog.search.ranking import Meaning, ranked
from catalog.search.request import Search, Sort
from catalog.search.snippets import Marker, Passage, is_marked
from catalog.search.spelling import corrected

UNLISTED_FIELDS = ("edited_fields", "weighty_terms", "signals", "notes", "referrers", "anchor_text", "found_at")
MAX_SNIPPET_SOURCE_CHARS = 200_000  # a match further into a text is found, but not shown


@dataclass(frozen=True, slots=True)
class Hit:
    resource: Resource
    marker: Marker
    snippet: Passage
    partial: bool  # it lacks some of a short query's words

    @property
    def title(self) -> Passage:
        return self.marker.whole(str(self.resource))


class Results:
    """What a search finds. Each part is worked out when it is first asked for, from one moment of the index."""

    def __init__(self, topic: Topic, search: Search) -> None:
        self.topic = topic
        self._index = current_index(topic)
        self._categories = list(topic.categories.all())
        self._facets = Facets(search, self._categories)
        self.search = self._facets.search  # with its categories as slugs, however they were named
        self._match = match(topic, self._index, search.text)
        self._meaning = self._understand()
        if self._meaning and self._meaning.close:
            close = all_of([with_ids(self._meaning.close), *filter(None, [self._match.conditions])])
            self._match = replace(self._match, found=any_of([self._match.found, close]))

    def _understand(self) -> Meaning | None:
        if not (settings.KB_SEMANTIC_MODEL and self._match.prose):
            return None
        from catalog.search.meaning.sense import sense_of

        return sense_of(self.topic, self._index, self._match.prose)

    @cached_property
    def count(self) -> int:
        return sum(count for _, count in self._tiers)

    @property
    def pages(self) -> int:
        return max(1, math.ceil(self.count / self.search.page_size))

    @cached_property
    def facets(self) -> dict[str, list[Choice]]:
        return self._facets.count(self._index, self._match.found)

    def prepare_page(self) -> None:
        """Work out `hits` and `facets` at once: tantivy counts on another core while Python reads the database."""
        with ThreadPoolExecutor(1) as beside:
            counting = beside.submit(self._facets.count, self._index, self._match.found)
            self.hits  # noqa: B018
            self.facets = counting.result()

    @cached_property
    def did_you_mean(self) -> str | None:
        return corrected(self._index, self.search.text)

    @cached_property
    def hits(self) -> list[Hit]:
        """The page that was asked for."""
        start = (self.search.page - 1) * self.search.page_size
        ids = self.ids(start, start + self.search.page_size)
        complete = set(ids[: max(0, self._tiers[0][1] - start)])
        resources = public_resources(ids, self._categories)
        marker = Marker(self._match.stems)
        snippets = _snippets(resources, marker)
        return [Hit(r, marker, snippets[r.pk], partial=r.pk not in complete) for r in resources]

    @cached_property
    def _tiers(self) -> list[tuple[Query, int]]:
        """The parts of what is found, in the order in which they are listed, each with its count."""
        found, complete = self._match.found, self._match.complete
        parts = [complete, all_of([found], but_not=[complete])] if complete and complete is not found else [found]
        return [(query, self._index.count(query)) for query in map(self._facets.narrow, parts)]

    def ids(self, start: int, end: int) -> list[int]:
        """A slice of all that is found, in order."""
        ids: list[int] = []
        for query, count in self._tiers:
            first, last = max(start, 0), min(end, count)
            if first < last:
                ids += self._ordered(query, first, last)
            start, end = start - count, end - count
        return ids

    def _ordered(self, query: Query, start: int, end: int) -> list[int]:
        if self.search.sort == Sort.RELEVANCE and self._match.score:
            return ranked(self._index, query, self._match, self._meaning, start, end)
        order = "quality" if self.search.sort == Sort.RELEVANCE else self.search.sort
        return [pk for pk, _ in self._index.best(query, end - start, start, order)]


def public_resources(ids: Sequence[int], categories: Iterable[Category]) -> list[Resource]:
    """Those that are public, in the order given, with their categories. To join those would double the time."""
    found = {resource.pk: resource for resource in Resource.objects.public().filter(pk__in=ids).defer(*UNLISTED_FIELDS)}
    known: dict[int | None, Category] = {category.pk: category for category in categories}
    for resource in found.values():
        resource.primary_category = known.get(resource.primary_category_id)
        resource.secondary_category = known.get(resource.secondary_category_id)
    return [found[pk] for pk in ids if pk in found]


def _snippets(resources: Sequence[Resource], marker: Marker) -> dict[int, Passage]:
    """From the synopsis, unless only the text has the match."""
    snippets = {resource.pk: marker.snippet(resource.synopsis) for resource in resources}
    unmarked = [pk for pk, snippet in snippets.items() if marker.stems and not is_marked(snippet)]
    if not unmarked:
        return snippets
    for pk, text in ResourceText.objects.filter(pk__in=unmarked).values_list(
        "pk", Left("text", MAX_SNIPPET_SOURCE_CHARS)
    ):
        if is_marked(snippet := marker.snippet(text)):
            snippets[pk] = snippet
    return snippets
