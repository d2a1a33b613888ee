"""The values that a field of a record might have, each with its evidence. crawler.reading.record chooses among them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

RECORD_FIELDS = ("title", "authors", "published", "publisher")
RUNNER_UP = 0.25  # the chance of a candidate that is offered, and never chosen

Value = str | tuple[str, ...]
"""A tuple for authors, and a string for every other field."""


@dataclass(frozen=True, slots=True)
class FieldCandidate:
    value: Value
    chance: float  # that it is right, going by this evidence alone
    evidence: str  # where it was seen, such as "copyright line"


Candidates = Mapping[str, tuple[FieldCandidate, ...]]
"""By the name of the field, which is one of RECORD_FIELDS."""


def scaled(candidate: FieldCandidate, factor: float) -> FieldCandidate:
    return replace(candidate, chance=candidate.chance * factor)


def as_runners_up(candidates: Iterable[FieldCandidate]) -> list[FieldCandidate]:
    return [replace(each, chance=min(each.chance, RUNNER_UP)) for each in candidates]
