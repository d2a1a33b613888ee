"""Reads the block under a report's title: names one to a line, with job titles and affiliations, and then a date."""

from collections.abc import Iterable
from dataclasses import dataclass

from crawler.reading.dates import date_in, date_of, without_dates
from crawler.reading.names import has_credit, is_organisation_name, is_surely_person, people, without_credit
from crawler.reading.wordlists import pattern

_MAX_LINES_BEFORE = 6
_MAX_LINES_BETWEEN = 4
_MAX_UNLABELLED = 6
_MAX_LINE_CHARS = 160


@dataclass(frozen=True, slots=True)
class TitleBlock:
    authors: tuple[str, ...] = ()
    body: str = ""  # the first organisation under the names
    date: str = ""


NO_BLOCK = TitleBlock()


def title_block(lines: Iterable[str]) -> TitleBlock:
    """Takes the lines between a title and its text. Names need a "by", a job title, an affiliation or a date."""
    authors: list[str] = []
    body, last, is_credited, has_job = "", 0, False, False
    for at, line in enumerate(lines):
        is_too_far = at > (last + _MAX_LINES_BETWEEN if authors else _MAX_LINES_BEFORE)
        if is_too_far or len(line) > _MAX_LINE_CHARS or introduces_others(line):
            break
        if authors and (day := _date_alone(line)):
            return TitleBlock(tuple(authors), body, day)
        if not authors and has_credit(line) and not without_credit(line):
            is_credited = True
            continue
        # An unfamiliar name will do among others, but under an affiliation it may be a town's.
        if (names := people(line) if " " in line else []) and (
            ((authors or is_credited) and not body) or any(map(is_surely_person, names))
        ):
            authors, last = [*authors, *names], at
        elif authors and not body and is_organisation_name(name := line.removesuffix(" and").strip(" ,*0123456789")):
            body, last = name, at
        elif is_credited and not authors:
            break
        has_job = has_job or bool(authors and at <= last + 1 and pattern("pages", "job_title").search(line))
    is_supported = (bool(body) or has_job) and len(authors) <= _MAX_UNLABELLED  # more are a list of staff
    return TitleBlock(tuple(authors), body) if is_credited or is_supported else NO_BLOCK


def introduces_others(line: str) -> bool:
    """Whether a line is a label such as "Contact:" or "Supervisor", over people who are not the authors."""
    return bool(pattern("pages", "not_the_authors", r"(?:{})\s?(?::.*)?").fullmatch(line))


def _date_alone(line: str) -> str:
    if len(line) == len("2021") and line.isdigit():
        return date_of(line)
    return date_in(line) if len(without_dates(line).split()) <= 1 else ""
