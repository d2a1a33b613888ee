"""Which public resources belong to one larger work."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from tantivy import Query

from catalog.db.chunks import chunks
from catalog.models import Address, Resource, Topic
from catalog.search.matching import all_of, any_of
from catalog.search.snapshot import Snapshot, with_ids

_IS_PART = Query.exists_query("work")
_KEYS_IN_A_QUERY = 10_000

FacetPair = tuple[str, str]  # a facet and one of its values


class Works:
    """A work goes by the key of its address, since it need not be a resource. Its members are its parts and itself."""

    def __init__(self, topic: Topic, index: Snapshot) -> None:
        self._index = replace(index, memory={})  # that memory holds this object, and a cycle would keep old files open
        self._facet_pairs: dict[int, list[FacetPair]] = {}
        parts = _parts(index)
        owners = _public_owners(topic, {key for _, key, _ in parts})
        self._own_keys = {pk: key for key, pk in sorted(owners.items())}  # one for each, of however many addresses
        self.resource_ids = {key: pk for pk, key in self._own_keys.items()}  # of the works that are public
        self._positions = {pk: position for pk, _, position in parts}
        self._parents = {pk: self._own_keys[owners[key]] if key in owners else key for pk, key, _ in parts}
        outermost = {key: self._outermost(key) for key in set(self._parents.values())}
        self._work_of = {pk: outermost[key] for pk, key in (self._own_keys | self._parents).items()}
        self._is_member = any_of([_IS_PART, with_ids(self._own_keys)])

    def __bool__(self) -> bool:
        return bool(self._work_of)

    def work_of(self, pk: int) -> int | None:
        return self._work_of.get(pk)

    def in_order(self, ids: Iterable[int]) -> list[int]:
        """Parts as their work's contents list them, and then those whose position is unknown."""
        return sorted(ids, key=lambda pk: (self._positions.get(pk) or math.inf, pk))

    def parts_of(self, topic: Topic, key: int) -> list[int]:
        """The ids of the parts of the work at an address, and of their own parts."""
        owner = _public_owners(topic, [key]).get(key)
        children = defaultdict(list)
        for pk, parent in self._parents.items():
            children[parent].append(pk)
        parts = children.pop(self._own_keys.get(owner or 0, key), [])
        for pk in parts:  # the list grows as it is read
            parts += children.pop(self._own_keys[pk], []) if pk in self._own_keys else []
        return [pk for pk in parts if pk != owner]

    def found_by(self, query: Query) -> dict[int, list[int]]:
        """The ids of the members that a query finds, by work."""
        members = defaultdict(list)
        for pk in self._index.lowest_ids(all_of([query, self._is_member]), len(self._work_of)) if self else ():
            members[self._work_of[pk]].append(pk)
        return members

    def surplus(self, query: Query) -> int:
        """How many fewer results a query has when each work counts once."""
        return sum(len(ids) - 1 for ids in self.found_by(query).values())

    def facet_surplus(self, query: Query) -> Counter[FacetPair]:
        """The same for each value of each facet."""
        groups = [ids for ids in self.found_by(query).values() if len(ids) > 1]
        self._read_facets([pk for ids in groups for pk in ids if pk not in self._facet_pairs])
        surplus: Counter[FacetPair] = Counter()
        for ids in groups:
            pairs = [pair for pk in ids for pair in self._facet_pairs[pk]]
            surplus.update(pairs)
            surplus.subtract(set(pairs))
        return +surplus

    def _read_facets(self, ids: list[int]) -> None:
        searcher = self._index.searcher
        for pk, address in (
            searcher.search(with_ids(ids), len(ids), count=False, order_by_field="id").hits if ids else ()
        ):
            facets = json.loads(searcher.doc(address)["facets"][0])
            self._facet_pairs[pk] = [(facet, value) for facet, values in facets.items() for value in values]

    def _outermost(self, key: int) -> int:
        """A section of a chapter belongs to the book. Works that are parts of each other count as one."""
        steps: dict[int, int] = {}
        while key not in steps:
            steps[key] = len(steps)
            key = self._parents.get(self.resource_ids.get(key, 0), key)
        return min(list(steps)[steps[key] :])


def works_in(topic: Topic, index: Snapshot) -> Works:
    """Worked out once for each state of the index."""
    if not isinstance(works := index.memory.get("works"), Works):
        works = index.memory["works"] = Works(topic, index)
    return works


def _parts(index: Snapshot) -> list[tuple[int, int, int]]:
    """The id, work and position of each."""
    if not (count := index.count(_IS_PART)):
        return []
    addresses = [address for _, address in index.searcher.search(index.public(_IS_PART), count, count=False).hits]
    columns: list[Any] = [index.searcher.fast_field_values(name, addresses) for name in ("id", "work", "position")]
    return list(zip(*columns, strict=True))


def _public_owners(topic: Topic, keys: Iterable[int]) -> dict[int, int]:
    """The ids of the approved resources that have these addresses, by key."""
    public = Address.objects.filter(topic=topic, resource__status=Resource.Status.APPROVED)
    return {
        key: pk
        for some in chunks(keys, _KEYS_IN_A_QUERY)
        for key, pk in public.filter(key__in=some).values_list("key", "resource")
    }
