"""Proposes groups of spellings that are likely to be one name, in time that grows with the number of spellings."""

import re
from collections import defaultdict
from collections.abc import Collection, Set

from crawler.judging.name_variants.grouping import words_in
from crawler.judging.name_variants.organisations import group_organisations
from crawler.judging.name_variants.people import group_people
from crawler.reading.limits import MAX_NAME_CHARS
from crawler.reading.names import is_organisation

_SPACE_BETWEEN_WORDS = re.compile(r"(?<=\w\w) (?=\w\w)")  # and not beside an initial


def likely_variants(spellings: Collection[str], organisations: Set[str]) -> list[list[str]]:
    """`organisations` are those that are known to be. Others are told by their words, or by being only one word."""
    bodies: list[str] = []
    people: list[str] = []
    verdicts: dict[str, bool] = {}
    for spelling in spellings:
        if len(spelling) <= MAX_NAME_CHARS:
            (bodies if spelling in organisations or _is_body(spelling, verdicts) else people).append(spelling)
    group_of = {name: group for group in (*group_people(people), *group_organisations(bodies)) for name in group}
    for alike in _spaced_differently([*people, *bodies]):
        joined = list(dict.fromkeys(other for name in alike for other in group_of.get(name, [name])))
        group_of.update(dict.fromkeys(joined, joined))
    return list({group[0]: group for group in group_of.values() if len(group) > 1}.values())


def _spaced_differently(spellings: Collection[str]) -> list[list[str]]:
    """Such as "Sawmill" and "Saw Mill". A comma is kept, since it turns a name round."""
    by_letters: dict[str, dict[str, str]] = defaultdict(dict)
    for spelling in spellings:
        written = ",".join(" ".join(words_in(part)) for part in spelling.casefold().split(","))
        by_letters[_SPACE_BETWEEN_WORDS.sub("", written)][spelling] = written
    return [list(alike) for alike in by_letters.values() if len(set(alike.values())) > 1]


def _is_body(spelling: str, verdicts: dict[str, bool]) -> bool:
    """The patterns are slow and words repeat, so each word is judged once."""
    words = spelling.replace(",", " ").lower().split()
    if len(words) == 1 and (spelling.isupper() or "." not in spelling):
        return True
    for word in words:
        if word not in verdicts:
            verdicts[word] = word in ("the", "of", "for", "and", "&") or is_organisation(word)
    return any(verdicts[word] for word in words)
