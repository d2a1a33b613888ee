"""Reads the reference that a work suggests for itself."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from crawler.reading.dates import year_in
from crawler.reading.names import credited, people
from crawler.reading.wordlists import pattern

_MAX_LINES = 5
_AUTHOR_YEAR = re.compile(r"(?P<names>\D{3,400}?)[ ,(]+(?P<year>(?:19|20)\d\d)[a-z]?[).,:]+ (?P<rest>.+)")
_EDITORS = re.compile(r"\(?\b(?:eds?|editors?|hrsg|red|coord|comps?)\b\.?\)?|\bet al\.?", re.IGNORECASE)
_BETWEEN = re.compile(r"[,;&]| (?:and|und|et|en|y) ")
_INITIALS = re.compile(r"(?:[A-ZÀ-Þ]\.?[ -]?){1,4}")
_INITIALS_LAST = re.compile(rf"(.+?) ({_INITIALS.pattern})")


@dataclass(frozen=True, slots=True)
class SuggestedCitation:
    authors: tuple[str, ...]  # the people among them
    year: str
    title: str
    source: str  # all that follows the title


def citation_in(lines: Sequence[str]) -> SuggestedCitation | None:
    """The reference after a label such as "Suggested citation", if it gives the authors and then the year."""
    for number, line in enumerate(lines):
        if label := pattern("headings", "citation", r"(?:{})\s?(?::\s?|$)").search(line):
            text = " ".join([line[label.end() :], *lines[number + 1 : number + _MAX_LINES]]).strip()
            if (match := _AUTHOR_YEAR.match(text)) and year_in(match["year"]):
                title, _, source = match["rest"].partition(". ")
                return SuggestedCitation(_authors(match["names"]), match["year"], title.strip('"“” .'), source)
    return None


def _authors(listed: str) -> tuple[str, ...]:
    """Reads "Example, A.B., Sample C and D. Case"."""
    names: list[str] = []
    for part in filter(None, map(str.strip, _BETWEEN.split(_EDITORS.sub("", listed)))):
        if names and (" " not in names[-1] or _INITIALS.fullmatch(part)):
            names[-1] = f"{part} {names[-1]}"
        else:
            inverted = _INITIALS_LAST.fullmatch(part)
            names.append(f"{inverted[2]} {inverted[1]}" if inverted else part)
    return credited(person for name in names for person in people(name))
