"""Reads dates as people and programs write them, and keeps only the precision that they have."""

import re
from datetime import UTC, date, datetime
from functools import cache

from crawler.reading.wordlists import pattern, table

_MAX_WORDS_BESIDE_A_DATE = 10
_EARLIEST_YEAR = 1500
_CHARS_AFTER_LABEL = 40
_YEAR = r"(?P<year>(?:1[5-9]|20)\d\d)"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th|er|º)?"
_MONTH = r"(?P<month>[01]?\d)"
_NAME = r"(?P<name>[^\W\d_]{3,12})\.?"
# The most precise first.
_FORMS = [
    re.compile(rf"(?<![^\W_]){form}(?!\d)", re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-/.年]{_MONTH}[-/.月]{_DAY}",
        rf"{_DAY}(?:\.? ?|-)(?:de |of )?{_NAME},?[ -](?:del? )?{_YEAR}",
        rf"{_NAME} {_DAY},? {_YEAR}",
        rf"{_YEAR} {_NAME} {_DAY}",
        rf"{_DAY}\. ?{_MONTH}\. ?{_YEAR}",
        rf"(?P<one>[0-3]?\d)[/-](?P<other>[0-3]?\d)[/-]{_YEAR}",
        rf"{_NAME}(?:,? (?:de )?|-){_YEAR}",
        rf"{_YEAR} {_NAME}",
    )
]
_SHORT_YEAR = re.compile(r"\b\d\d?([/-])\d\d?\1(?=\d\d\b)")  # "5-14-18", which only a label shows to be a date
_ANY_YEAR = re.compile(_YEAR)
_STAMP = re.compile(rf"(?:D:)?{_YEAR}(?:[-/]?(?P<month>[01]\d)(?:[-/]?(?P<day>[0-3]\d))?)?(?![-/]?\d\b)")
_BARE_YEAR = re.compile(rf"(?<![\w/.:-]){_YEAR}(?![\w/-]|\.\d)")
_COPYRIGHT = re.compile(rf"(?:©|ⓒ|\(c\)|copyright)\D{{0,40}}(?:\d{{4}}\s?[-–,]\s?)*{_YEAR}", re.IGNORECASE)


def date_in(text: str) -> str:
    """The first of the most precise dates in a text, as "2021-08-31" or "2021-08". A year alone is not enough."""
    if not _ANY_YEAR.search(text):
        return ""
    found = (_written(match) for form in _FORMS for match in form.finditer(text))
    return next(filter(None, found), "")


def without_dates(text: str) -> str:
    for form in _FORMS if _ANY_YEAR.search(text) else ():
        text = form.sub(lambda match: "" if _written(match) else match[0], text)
    return text


def is_dateline(line: str) -> bool:
    """Whether a date is what the line is there to say, and not that of an event in a sentence or a caption."""
    rest = without_dates(line)
    is_short = sum(word.isalpha() for word in rest.split()) <= _MAX_WORDS_BESIDE_A_DATE
    return rest != line and is_short and not pattern("dates", "event").search(line)


def date_of(field: str) -> str:
    """The date in a field that is meant to hold one, where "2021" and "20210831" will do as well."""
    field = field.strip()[:100]
    stamp = _STAMP.match(field)
    return date_in(field) or (_written(stamp) if stamp else "") or year_in(field)


def year_in(text: str) -> str:
    return next(filter(None, map(_written, _BARE_YEAR.finditer(text))), "")


def labelled_date(text: str, label: str) -> str:
    """The date that follows one of the phrases listed under `label` in dates.toml."""
    for match in pattern(
        "dates", label, r"\b(?:{})\b(?=\W{0,3}(?:(?:on|in|am|le|el|em) )?(?:\w+, )?(?:\d|\w+\.?,? \d))"
    ).finditer(text):
        following = re.split("[;|\n]", text[match.end() : match.end() + _CHARS_AFTER_LABEL].lstrip())[0]
        if found := date_in(following) or date_in(_SHORT_YEAR.sub(r"\g<0>20", following)):
            return found
    return ""


def copyright_year(text: str) -> str:
    return next(filter(None, map(_written, _COPYRIGHT.finditer(text))), "")


def _written(match: re.Match[str]) -> str:
    parts = match.groupdict()
    year, month, day = (int(parts.get(part) or 0) for part in ("year", "month", "day"))
    if name := parts.get("name"):
        month = _months().get(name.lower(), 0)
        if not month:
            return ""
    if parts.get("one"):
        month, day = sorted((int(parts["one"]), int(parts["other"])))
        if month != day and day <= 12:  # 01/02/2021 is January in some countries and February in others
            month = day = 0
    if not _EARLIEST_YEAR <= year <= datetime.now(UTC).year + 1:
        return ""
    try:
        whole = date(year, month or 1, day or 1).isoformat()
    except ValueError:
        return ""
    return whole if month and day else whole[:7] if month else whole[:4]


@cache
def _months() -> dict[str, int]:
    return {name: number for number, names in enumerate(table("dates")["months"], 1) for name in names.split()}
