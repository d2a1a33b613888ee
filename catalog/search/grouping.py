"""A search as the site lists it: each work once, at the place of its best match, with its matching parts beneath."""

from dataclasses import dataclass, replace

from django.utils.functional import cached_property

from catalog.models import Resource
from catalog.search.matching import all_of
from catalog.search.ranking import ranked
from catalog.search.results import Hit, Results, public_resources
from catalog.search.snapshot import with_ids
from catalog.search.works import Works, works_in

SHOWN_PARTS = 3


@dataclass(frozen=True, slots=True)
class ResultGroup:
    hit: Hit | None  # None for a work that is not public itself, which its parts then name
    parts: list[Hit]  # the first few that match
    part_count: int  # of all that match
    partial: bool  # none of them has all of a short query's words
    link: str = ""  # the query string that lists those parts

    @property
    def first_part(self) -> Resource:
        return self.parts[0].resource


class GroupedResults(Results):
    """`count`, `pages` and `facets` count a work and its parts as one. The parts of one chosen work are not grouped."""

    @cached_property
    def _works(self) -> Works | None:
        return None if self.search.part_of else works_in(self.topic, self._index) or None

    @cached_property
    def count(self) -> int:
        return self.resource_count - sum(len(ids) - 1 for ids in self._members.values())

    @cached_property
    def _members(self) -> dict[int, list[int]]:
        return self._works.found_by(self._facets.narrow(self._match.found)) if self._works else {}

    @cached_property
    def _page(self) -> list[int]:
        """The best match of each group."""
        end, surplus = self._start + self.search.page_size, self.resource_count - self.count
        if not (self._works and surplus):
            return self.ids(self._start, end)
        leaders: dict[tuple[bool, int], int] = {}
        for pk in self.ids(0, end + surplus):
            work = self._works.work_of(pk)
            leaders.setdefault((False, pk) if work is None else (True, work), pk)
        return list(leaders.values())[self._start : end]

    @cached_property
    def complete_count(self) -> int:
        first = self._tiers[0]
        if len(self._tiers) == 1:
            return self.count
        return first.count - (self._works.surplus(first.query) if self._works else 0)

    @cached_property
    def groups(self) -> list[ResultGroup]:
        """The page that was asked for."""
        if not (works := self._works):
            return [ResultGroup(hit, [], 0, hit.partial) for hit in self.hits]
        keys = {pk: key for pk in self._page if (key := works.work_of(pk)) is not None}
        heads = {pk: works.resource_ids.get(keys[pk]) if pk in keys else pk for pk in self._page}
        parts = {pk: [part for part in self._members[key] if part != heads[pk]] for pk, key in keys.items()}
        shown = {pk: self._foremost(works, ids) for pk, ids in parts.items()}
        ids = [*filter(None, heads.values()), *(part for some in shown.values() for part in some)]
        hits = {hit.resource.pk: hit for hit in self._hits_of(public_resources(self.topic, ids, self._categories))}
        groups = (
            self._group(
                hits.get(heads[pk] or 0),
                [hits[part] for part in shown.get(pk, ()) if part in hits],
                len(parts.get(pk, ())),
                partial=number >= self.complete_count,
            )
            for number, pk in enumerate(self._page, self._start)
        )
        return [group for group in groups if group.hit or group.parts]

    def _group(self, head: Hit | None, parts: list[Hit], part_count: int, partial: bool) -> ResultGroup:
        if not parts or (not head and part_count == 1):  # a part alone names its work in its own entry
            return ResultGroup(head or next(iter(parts), None), [], 0, partial)
        url = head.resource.url if head else parts[0].resource.part_of_url
        return ResultGroup(head, parts, part_count, partial, replace(self.search, part_of=url).link())

    def _foremost(self, works: Works, ids: list[int]) -> list[int]:
        """The best matches, or with no words the first in the work's contents."""
        if not self._match.score or len(ids) < 2:
            return works.in_order(ids)[:SHOWN_PARTS]
        tiers = [all_of([tier.query, with_ids(ids)]) for tier in self._tiers]
        plain = replace(self._match, is_long=False)  # a second ranking for each work would cost more than it gives
        return [pk for query in tiers for pk in ranked(self._index, query, plain, None, 0, SHOWN_PARTS)][:SHOWN_PARTS]

    def _read_page(self) -> None:
        self.groups  # noqa: B018
