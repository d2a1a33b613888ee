"""Answering a search. The index only names resources: what is shown is read from the database, if it is public."""

import math
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace

from django.db.models import prefetch_related_objects
from django.db.models.functions import Left
from django.utils.functional import cached_property
from tantivy import Query

from canon.places.distance import distance_km
from canon.urls import url_key
from catalog.cameras import badge_of
from catalog.db.prepared import PreparedQuery
from catalog.highlight import Passage, is_marked
from catalog.models import Category, Resource, ResourceText, Topic
from catalog.record import load_successors
from catalog.search.areas import PINNED, limits_of, nearest_first, origin_of, place_in
from catalog.search.background import in_thread
from catalog.search.camera_words import camera_words
from catalog.search.facets import Choices, Facets
from catalog.search.index import current_index
from catalog.search.lookup import public_categories, public_fields
from catalog.search.matching import Match, all_of, any_of, match
from catalog.search.options import Sort
from catalog.search.ranking import Meaning, Ranking
from catalog.search.request import Search
from catalog.search.semantic.model import model_name
from catalog.search.snapshot import with_ids
from catalog.search.snippets import Marker
from catalog.search.spelling import corrected
from catalog.search.works import Works, works_in

UNLISTED_FIELDS = (
    "edited_fields",
    "weighty_terms",
    "signals",
    "notes",
    "visitor_notes",
    "referrers",
    "anchor_text",
    "found_at",
    "doubtful",
    "runners_up",
)
LARGE_RESULT = 12_000  # resources, whose facets take longer to count than a page takes to read
MAX_SNIPPET_SOURCE_CHARS = 200_000  # a match further into a text is found, but not shown

_categories = PreparedQuery(lambda pk: Category.objects.filter(topic=pk))
_public_categories = PreparedQuery(lambda pk: public_categories().filter(topic=pk))
_listed = PreparedQuery(lambda pk: Resource.objects.public().filter(pk__in=[pk]).defer(*UNLISTED_FIELDS))
_texts = PreparedQuery(
    lambda pk: ResourceText.objects.filter(pk__in=[pk]).values_list("pk", Left("text", MAX_SNIPPET_SOURCE_CHARS))
)


@dataclass(frozen=True, slots=True)
class Hit:
    resource: Resource
    marker: Marker
    snippet: Passage
    partial: bool  # it lacks some of a short query's words
    distance_km: float | None

    @property
    def title(self) -> Passage:
        return self.marker.whole(str(self.resource))


@dataclass(frozen=True, slots=True)
class Tier:
    """Results that are listed together, before those of the next tier."""

    query: Query
    count: int
    ranking: Ranking | None = None  # if the order is that of best match


class Results:
    """What a search finds. Each part is worked out when it is first asked for, from one moment of the index.

    The `cached_property` is Django's, since that of Python 3.11 has one lock for all instances: searches would queue.
    """

    def __init__(self, topic: Topic, search: Search, pinned_only: bool = False) -> None:
        self.topic = topic
        self._index = current_index(topic)
        # A chosen category is named even if it is empty. Any other is named only for what is approved.
        self._categories = (_public_categories if "category" in search.chosen else _categories)(topic.pk)
        self.named = place_in(topic, search)
        self.origin = origin_of(search, self.named)
        if search.sort == Sort.DISTANCE and not self.origin:
            search = replace(search, sort=Sort.RELEVANCE)
        limits = limits_of(self._index, search, self.named) + ([PINNED] if pinned_only else [])
        self.camera_words = camera_words(topic, self.named.words if self.named else search.text, search.literal)
        limits += self.camera_words.limits
        self._parts = works_in(topic, self._index).parts_of(topic, url_key(search.part_of)) if search.part_of else None
        if self._parts is not None:
            limits.append(with_ids(self._parts))
        self.own_fields = public_fields(topic.pk)
        self._facets = Facets(search, self._categories, limits, self.own_fields)
        self.search = self._facets.search  # with its categories as slugs, however they were named
        self._words = self.camera_words.rest
        self._match = self._find()
        self._meaning = self._understand()
        if self._meaning and self._meaning.close:
            close = all_of([with_ids(self._meaning.close), *filter(None, [self._match.conditions])])
            self._match = replace(self._match, found=any_of([self._match.found, close]))

    def _find(self) -> Match:
        return match(self.topic, self._index, self._words)

    @cached_property
    def _works(self) -> Works | None:
        """The works whose members count as one. Here each resource counts for itself."""
        return None

    def _understand(self) -> Meaning | None:
        if not (self._match.prose and model_name()):
            return None
        from catalog.search.semantic.query import sense_of

        return sense_of(self.topic, self._index, self._match.prose)

    @cached_property
    def count(self) -> int:
        return self.resource_count

    @property
    def resource_count(self) -> int:
        return sum(tier.count for tier in self._tiers)

    @cached_property
    def work_title(self) -> str:
        """Of the work whose parts were asked for, as its parts name it."""
        parts = public_resources(self.topic, (self._parts or [])[:1], [])
        return (parts[0].part_of_title if parts else "") or self.search.part_of

    @property
    def pages(self) -> int:
        return max(1, math.ceil(self.count / self.search.page_size))

    @cached_property
    def facets(self) -> dict[str, Choices]:
        return self._counting.result()

    @cached_property
    def _counting(self) -> Future[dict[str, Choices]]:
        return in_thread(self._facets.count, self._index, self._match.found, self._works, self._is_large())

    def _is_large(self) -> bool:
        """Whether the facets deserve a second thread. They start before the ranking, and so before its count."""
        if not self._is_ranked:
            return self.resource_count > LARGE_RESULT
        return not self._match.is_slow and self._index.count(self._facets.narrow(self._match.found)) > LARGE_RESULT

    @property
    def _is_ranked(self) -> bool:
        return self.search.sort == Sort.RELEVANCE and self._match.score is not None

    @property
    def is_past_the_end(self) -> bool:
        """There is always a first page, so that one needs no count."""
        return self.search.page > 1 and self.search.page > self.pages

    def prepare_page(self) -> None:
        """Work out `hits`, while tantivy counts the facets on another core. Ask for `facets` last."""
        self._counting  # noqa: B018
        self._read_page()

    def _read_page(self) -> None:
        self.hits  # noqa: B018

    @cached_property
    def did_you_mean(self) -> str | None:
        words = corrected(self._index, self._words, self._match.forms)
        return words and " ".join([*self.camera_words.taken, words, *([self.named.phrase] if self.named else [])])

    @cached_property
    def pinned(self) -> int:
        """How many have a point on the map."""
        return self._index.count(self._facets.narrow(all_of([self._match.found, PINNED])))

    def points(self, limit: int) -> list[tuple[int, float, float]]:
        """The id, latitude and longitude of each that has a point. Past the limit, those of least quality are left."""
        return self._index.points(self._facets.narrow(all_of([self._match.found, PINNED])), min(limit, self.pinned))

    def distance_km(self, resource: Resource) -> float | None:
        return distance_km(*self.origin, *resource.point) if self.origin and resource.point else None

    @cached_property
    def _page(self) -> list[int]:
        return self.ids(self._start, self._start + self.search.page_size)

    @property
    def _start(self) -> int:
        return (self.search.page - 1) * self.search.page_size

    @cached_property
    def resources(self) -> list[Resource]:
        """The page that was asked for."""
        found = public_resources(self.topic, self._page, self._categories)
        return [r for r in found if self.allows_state(badge_of(r))] if self.topic.shows_cameras else found

    def allows_state(self, state: str) -> bool:
        """The index may lag behind a camera, and a result must not contradict its badge."""
        return all(state in asked for asked in (self.camera_words.states, self.search.chosen.get("state")) if asked)

    @cached_property
    def hits(self) -> list[Hit]:
        """That page, with where each resource matches."""
        return self._hits_of(self.resources)

    def _hits_of(self, resources: Sequence[Resource]) -> list[Hit]:
        partial = set(self._page[max(0, self.complete_count - self._start) :])
        marker = Marker(self._match.stems)
        snippets = _snippets(resources, marker)
        return [Hit(r, marker, snippets[r.pk], r.pk in partial, self.distance_km(r)) for r in resources]

    @cached_property
    def complete_count(self) -> int:
        """How many results come before those that lack some of a short query's words."""
        return self._tiers[0].count

    @property
    def partial_count(self) -> int:
        return self.count - self.complete_count

    @cached_property
    def _tiers(self) -> list[Tier]:
        found, complete = self._match.found, self._match.complete
        parts = [complete, all_of([found], but_not=[complete])] if complete and complete is not found else [found]
        return [self._tier(self._facets.narrow(part)) for part in parts]

    def _tier(self, query: Query) -> Tier:
        if self._is_ranked:
            ranking = Ranking(self._index, query, self._match, self._meaning)
            return Tier(query, ranking.count, ranking)
        return Tier(query, self._index.count(query))

    def ids(self, start: int, end: int) -> list[int]:
        """A slice of all that is found, in order."""
        ids: list[int] = []
        for tier in self._tiers:
            first, last = max(start, 0), min(end, tier.count)
            if first < last:
                ids += tier.ranking.ids(first, last) if tier.ranking else self._ordered(tier.query, first, last)
            start, end = start - tier.count, end - tier.count
        return ids

    def _ordered(self, query: Query, start: int, end: int) -> list[int]:
        if self.origin and self.search.sort in (Sort.DISTANCE, Sort.RELEVANCE):  # with no words, the nearest is best
            return nearest_first(self._index, query, self.origin)[start:end]
        if self._parts and self.search.sort == Sort.RELEVANCE:
            found = self._index.lowest_ids(query, len(self._parts))
            return works_in(self.topic, self._index).in_order(found)[start:end]
        order = "quality" if self.search.sort == Sort.RELEVANCE else self.search.sort
        return [pk for pk, _ in self._index.best(query, end - start, start, order)]


def public_resources(topic: Topic, ids: Sequence[int], categories: Iterable[Category]) -> list[Resource]:
    """Those that are public, in the order given, with their categories and cameras. Joins would double the time."""
    found = {resource.pk: resource for resource in _listed(*ids) if resource.topic_id == topic.pk}
    known: dict[int | None, Category] = {category.pk: category for category in categories}
    for resource in found.values():
        resource._state.fields_cache.update(  # as select_related would leave them
            primary_category=known.get(resource.primary_category_id),
            secondary_category=known.get(resource.secondary_category_id),
        )
    load_successors(list(found.values()))
    if topic.shows_cameras:
        prefetch_related_objects(list(found.values()), "cameras")
    return [found[pk] for pk in ids if pk in found]


def _snippets(resources: Sequence[Resource], marker: Marker) -> dict[int, Passage]:
    """From the synopsis, unless only the text has the match."""
    snippets = {resource.pk: marker.snippet(resource.synopsis) for resource in resources}
    unmarked = [pk for pk, snippet in snippets.items() if marker.stems and not is_marked(snippet)]
    for pk, text in _texts(*unmarked):
        if is_marked(snippet := marker.snippet(text)):
            snippets[pk] = snippet
    return snippets
