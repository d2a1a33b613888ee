"""Paging through a whole search by id, which no decision can disturb as it does page numbers and ranks."""

import re
from dataclasses import dataclass
from typing import Self

from django.utils.functional import cached_property
from tantivy import FieldType, Query

from catalog.models import Topic
from catalog.search.matching import Match, all_of, match
from catalog.search.request import Search
from catalog.search.results import Results
from catalog.search.schema import SCHEMA


@dataclass(frozen=True, slots=True)
class Cursor:
    last_id: int = 0
    # Whether some of the words are enough depends on what the catalogue holds, so the first page's answer is kept.
    any_word: bool = False

    @classmethod
    def parse(cls, text: str) -> Self | None:
        if text == "start":
            return cls()
        found = re.fullmatch("([0-9]{1,18})(w?)", text)
        return cls(int(found[1]), bool(found[2])) if found else None

    def __str__(self) -> str:
        return f"{self.last_id}{'w' if self.any_word else ''}"


class CursorResults(Results):
    def __init__(self, topic: Topic, search: Search, pinned_only: bool, cursor: Cursor) -> None:
        self._cursor = cursor
        super().__init__(topic, search, pinned_only)

    def _find(self) -> Match:
        usual = match(self.topic, self._index, self._words)
        is_loose = usual.is_long or (usual.complete is not None and usual.complete is not usual.found)
        self._any_word = self._cursor.any_word or is_loose
        return match(self.topic, self._index, self._words, any_word=True) if self._any_word else usual

    def _understand(self) -> None:
        """What is nearest in meaning changes as resources are added, so only words count."""

    @cached_property
    def _following(self) -> list[int]:
        """This page, and the first of the next."""
        later = Query.range_query(SCHEMA, "id", FieldType.Unsigned, self._cursor.last_id + 1, 2**63 - 1)
        return self._index.lowest_ids(
            self._facets.narrow(all_of([self._match.found, later])), self.search.page_size + 1
        )

    @cached_property
    def _page(self) -> list[int]:
        return self._following[: self.search.page_size]

    @property
    def next_cursor(self) -> Cursor | None:
        return Cursor(self._page[-1], self._any_word) if len(self._following) > len(self._page) else None
