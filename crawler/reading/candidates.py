"""The values that a field of a record might have, each with its evidence. crawler.reading.record chooses among them."""

from collections.abc import Mapping
from dataclasses import dataclass

RECORD_FIELDS = ("title", "authors", "published", "publisher")

Value = str | tuple[str, ...]
"""A tuple for authors, and a string for every other field."""


@dataclass(frozen=True, slots=True)
class FieldCandidate:
    value: Value
    chance: float  # that it is right, going by this evidence alone
    evidence: str  # where it was seen, such as "copyright line"


Candidates = Mapping[str, tuple[FieldCandidate, ...]]
"""By the name of the field, which is one of RECORD_FIELDS."""
