"""Chooses each field of a document's record among its candidates, and says which choices are guesses."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from crawler.reading.candidates import Candidates, FieldCandidate, Value
from crawler.reading.document import Document
from crawler.reading.names import is_organisation
from crawler.reading.text import squeezed

LEAST_CHANCE = 0.3  # below this, the field is left empty
SURE_CHANCE = 0.7
LONE_SURE_CHANCE = 0.6  # for a candidate with no rival
SHARED_SURE_CHANCE = 0.75  # where two may be right, so that no lead is needed
SURE_LEAD = 0.15  # over the next candidate
LEAST_OFFERED_CHANCE = 0.1
MAX_RUNNERS_UP = 3


@dataclass(frozen=True, slots=True)
class FieldChoice:
    value: Value | None  # None if no candidate is likely enough
    is_doubtful: bool
    runners_up: tuple[Value, ...] = ()


def with_record(document: Document, candidates: Candidates) -> Document:
    """A field that `candidates` does not name stays as it is. So does the title, if no other is likely enough."""
    choices = {name: choose(offered, may_be_shared=name == "publisher") for name, offered in candidates.items()}
    empty = {"title": document.title, "authors": ()}
    values: dict[str, Any] = {name: choice.value or empty.get(name, "") for name, choice in choices.items()}
    doubted = {name: choice for name, choice in choices.items() if choice.is_doubtful}
    return replace(
        document,
        **values,
        corporate_authors=tuple(filter(is_organisation, values.get("authors", document.authors))),
        candidates=candidates,
        doubtful=tuple(doubted),
        runners_up={name: choice.runners_up for name, choice in doubted.items() if choice.runners_up},
    )


def choose(candidates: Iterable[FieldCandidate], *, may_be_shared: bool = False) -> FieldChoice:
    """An empty field is doubtful if there was anything to offer. A publisher `may_be_shared` with its runner-up."""
    offered = ranked(candidates)
    if not offered or offered[0].chance < LEAST_CHANCE:
        return FieldChoice(None, bool(offered), tuple(each.value for each in offered[:MAX_RUNNERS_UP]))
    best, *others = offered
    rivals = [other.chance + SURE_LEAD for other in others if not _is_part_of(other.value, best.value)]
    is_sure = best.chance >= (max(SURE_CHANCE, *rivals) if rivals else LONE_SURE_CHANCE)
    is_sure = is_sure or (may_be_shared and best.chance >= SHARED_SURE_CHANCE)
    return FieldChoice(best.value, not is_sure, tuple(other.value for other in others[:MAX_RUNNERS_UP]))


def ranked(candidates: Iterable[FieldCandidate]) -> list[FieldCandidate]:
    """One for each value that is worth offering, the likeliest first. Different evidence for one value adds up."""
    alike: dict[str, list[FieldCandidate]] = defaultdict(list)
    for candidate in candidates:
        alike[squeezed("".join(candidate.value))].append(candidate)
    pooled = (_pooled(group) for key, group in alike.items() if key)
    return sorted((each for each in pooled if each.chance >= LEAST_OFFERED_CHANCE), key=lambda each: -each.chance)


def _is_part_of(shorter: Value, longer: Value) -> bool:
    """Some of the same authors are no second opinion."""
    return isinstance(shorter, tuple) and set(shorter) < set(longer)


def _pooled(group: list[FieldCandidate]) -> FieldCandidate:
    strongest = {each.evidence: each for each in sorted(group, key=lambda each: each.chance)}
    best = max(group, key=lambda each: each.chance)
    return FieldCandidate(best.value, 1 - math.prod(1 - each.chance for each in strongest.values()), best.evidence)
