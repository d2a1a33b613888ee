"""Proposes groups of spellings that are likely to be one name, in time that grows with the number of spellings."""

from collections.abc import Collection, Set

from crawler.judging.name_variants.organisations import group_organisations
from crawler.judging.name_variants.people import group_people
from crawler.reading.limits import MAX_NAME_CHARS
from crawler.reading.names import is_organisation


def likely_variants(spellings: Collection[str], organisations: Set[str]) -> list[list[str]]:
    """`organisations` are those that are known to be. Others are told by their words, or by being only one word."""
    bodies: list[str] = []
    people: list[str] = []
    verdicts: dict[str, bool] = {}
    for spelling in spellings:
        if len(spelling) <= MAX_NAME_CHARS:
            (bodies if spelling in organisations or _is_body(spelling, verdicts) else people).append(spelling)
    return [group for group in (*group_people(people), *group_organisations(bodies)) if len(group) > 1]


def _is_body(spelling: str, verdicts: dict[str, bool]) -> bool:
    """The patterns are slow and words repeat, so each word is judged once."""
    words = spelling.replace(",", " ").lower().split()
    if len(words) == 1 and (spelling.isupper() or "." not in spelling):
        return True
    for word in words:
        if word not in verdicts:
            verdicts[word] = word in ("the", "of", "for", "and", "&") or is_organisation(word)
    return any(verdicts[word] for word in words)
