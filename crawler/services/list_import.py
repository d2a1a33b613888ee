"""Loads a list as a person has it into a topic. Good rows load, and loading it again changes nothing.

Each function raises catalog.exchange.rows.Unreadable if the list cannot be used at all.
"""

from dataclasses import dataclass
from typing import IO, Any, TypeVar

from canon.keywords import Role, Term
from catalog.exchange.lists import ParsedList, read_addresses, read_keywords
from catalog.exchange.rows import BadFile
from catalog.keywords import add_keywords
from catalog.models import Topic
from crawler.frontier.url_rules import Exclusions, reason_for
from crawler.pipeline.seeds import add_seeds

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Loaded:
    summary: str
    changed: bool
    problems: list[str]  # about what did not load
    remarks: list[str]
    exclusions: tuple[Term, ...] = ()  # held back, to be previewed


def load_keywords(topic: Topic, file: IO[bytes], role: Role, *, hold_exclusions: bool = False) -> Loaded:
    listing = _not_empty(read_keywords(file, role), "keyword")
    held = {term: None for term in listing.items if hold_exclusions and term.role == Role.EXCLUDE}
    added = add_keywords(topic, (term for term in listing.items if term not in held))
    return Loaded(str(added), added.changed, _bad_rows(listing) + added.problems, _remarks(listing), tuple(held))


def load_seeds(topic: Topic, file: IO[bytes]) -> Loaded:
    listing = _not_empty(read_addresses(file), "address")
    added = add_seeds(topic, listing.items)
    exclusions = Exclusions.of(topic)
    barred = [
        f"{url} will not be fetched. {reason_for(rule)}" for url in listing.items if (rule := exclusions.match(url))
    ]
    summary = f"Seeds: {added:,} added, {len(listing.items) - added:,} there already."
    return Loaded(summary, added > 0, _bad_rows(listing), _remarks(listing) + barred)


def _not_empty(listing: ParsedList[T], noun: str) -> ParsedList[T]:
    if not (listing.items or listing.bad_rows):
        raise BadFile(f"It holds no {noun}.")
    return listing


def _bad_rows(listing: ParsedList[Any]) -> list[str]:
    return [str(row) for row in listing.bad_rows]


def _remarks(listing: ParsedList[Any]) -> list[str]:
    return [str(row) for row in listing.remarks]
