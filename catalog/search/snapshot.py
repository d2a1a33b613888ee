"""What can be asked of a topic's index."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Any

from django.utils.functional import cached_property
from tantivy import FieldType, Occur, Order, Query, Searcher

from catalog.search.manifest import IndexManifest
from catalog.search.schema import SCHEMA, TIE_BITS

FEW_IDS = 200  # these are looked up one by one, since a set of terms takes over a millisecond to prepare
MAX_REMEMBERED_TERMS = 5000


@dataclass(frozen=True)
class Snapshot:
    """The index at one moment."""

    searcher: Searcher
    seal: IndexManifest
    withdrawn: Collection[int] = ()  # what it may still hold, but is no longer public
    memory: dict[str, Any] = field(default_factory=dict)  # for answers that stay true. Another thread may clear it

    @cached_property
    def holders(self) -> Callable[[str, str], int]:
        """How many entries have a term in a field, withdrawn ones too. The same common words are asked about often."""
        return lru_cache(MAX_REMEMBERED_TERMS)(self.searcher.doc_freq)

    def public(self, query: Query) -> Query:
        if not self.withdrawn:
            return query
        return Query.boolean_query([(Occur.Must, query), (Occur.MustNot, with_ids(self.withdrawn))])

    def count(self, query: Query) -> int:
        """The one result that tantivy insists on is the lowest id, which it meets first and need not replace."""
        return int(self.searcher.search(self.public(query), 1, order_by_field="id", order=Order.Asc).count)  # type: ignore[attr-defined]

    def count_added(self, start: datetime, end: datetime | None = None) -> int:
        """How many were approved from the start until just before the end."""
        least = int(start.timestamp() * 1000) << TIE_BITS
        beyond = int(end.timestamp() * 1000) << TIE_BITS if end else 2**63
        return self.count(Query.range_query(SCHEMA, "added", FieldType.Unsigned, least, beyond - 1))

    def count_values(self, facet: str, query: Query) -> int:
        """How many different values the results have."""
        return sum(holders > 0 for _, holders in self.searcher.terms_with_prefix(facet, "", self.public(query)))

    def best(self, query: Query, limit: int, offset: int = 0, order_by: str | None = None) -> list[tuple[int, float]]:
        """Ids, each with its score or its value of `order_by`. The limit must be above 0."""
        return self.best_and_count(query, limit, offset, order_by)[0]

    def best_and_count(
        self, query: Query, limit: int, offset: int = 0, order_by: str | None = None
    ) -> tuple[list[tuple[int, float]], int]:
        """The same, with the number of all results, which costs nothing more."""
        weight = None if order_by else "weight"
        found: Any = self.searcher.search(
            self.public(query), limit, offset=offset, order_by_field=order_by, weight_by_field=weight
        )
        hits = found.hits
        ids = self.searcher.fast_field_values("id", [address for _, address in hits])
        return [(int(pk or 0), score) for pk, (score, _) in zip(ids, hits, strict=True)], found.count

    def lowest_ids(self, query: Query, limit: int) -> list[int]:
        """In rising order. The limit must be above 0."""
        found = self.searcher.search(self.public(query), limit, count=False, order_by_field="id", order=Order.Asc)
        return [pk for pk, _ in found.hits]

    def points(self, query: Query, limit: int | None = None) -> list[tuple[int, float, float]]:
        """Id, latitude and longitude, for a query that finds only resources with a point."""
        if not (limit := self.count(query) if limit is None else limit):
            return []
        hits = self.searcher.search(self.public(query), limit, count=False, order_by_field="quality").hits
        addresses = [address for _, address in hits]
        columns: list[Any] = [self.searcher.fast_field_values(name, addresses) for name in ("id", "lat", "lon")]
        return list(zip(*columns, strict=True))

    def gist(self, pk: int) -> list[str]:
        """The stems of a resource's opening."""
        hits = self.searcher.search(Query.term_query(SCHEMA, "id", pk), 1, count=False).hits
        return [word for _, address in hits for word in self.searcher.doc(address)["gist"][0].decode().split()]


def with_ids(ids: Collection[int]) -> Query:
    if len(ids) > FEW_IDS:
        return Query.term_set_query(SCHEMA, "id", list(ids))
    each = [(Occur.Should, Query.term_query(SCHEMA, "id", pk, index_option="basic")) for pk in ids]
    return Query.const_score_query(Query.boolean_query(each), 1)
