"""Dates of publication, as people and reference managers write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from enum import Enum, auto

from catalog.exchange.rows import BadValue, quoted
from catalog.exchange.values import is_blank

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
SERIAL_EPOCH = date(1899, 12, 30)  # from which a spreadsheet counts its days

_YEAR_FIRST = re.compile(r"([0-9]{4})(?:[-/.]([0-9]{1,2})(?:[-/.]([0-9]{1,2}))?)?(?:/.*|[T ][0-9]{1,2}:.*)?")
_YEAR_LAST = re.compile(r"(?:([0-9]{1,2})[-/.] ?)?([0-9]{1,2})[-/.] ?([0-9]{4})(?:,? [0-9]{1,2}:.*)?")
_COMPACT = re.compile(r"([0-9]{4})([0-9]{2})([0-9]{2})")
_SERIAL = re.compile(r"([1-5][0-9]{4})(?:[.,][0-9]+)?")  # 1927 to 2064; any fraction is the time of day
_YEAR = re.compile(r"(?<![0-9])(?:1[5-9]|20)[0-9]{2}(?![0-9])")
_DAY = re.compile(r"(?<![0-9:])[0-9]{1,2}(?![0-9:])")
_MONTH = re.compile(rf"(?<![a-z])({'|'.join(MONTHS)})")


class DateOrder(Enum):
    DAY_FIRST = auto()
    MONTH_FIRST = auto()


class AmbiguousDate(BadValue):
    """Either of its first two numbers could be the month."""

    def __init__(self, text: str, year: str) -> None:
        super().__init__(f"{quoted(text)} could be day or month first, so only its year was kept. Write 2021-08-31.")
        self.year = year


def published(text: str) -> str:
    """The date as 2021, 2021-08 or 2021-08-31, or nothing if it is not known."""
    if is_blank(text):
        return ""
    try:
        parts = _parts(text)
        while parts and not parts[-1]:  # Zotero writes 2021-00-00 for a year alone
            parts.pop()
        year, month, day = [*parts, 1, 1][:3]
        return date(year, month, day).isoformat()[: 1 + 3 * len(parts)]
    except AmbiguousDate:
        raise
    except ValueError:
        raise BadValue(f"{quoted(text)} is not a date. Write it as 2021, 2021-08 or 2021-08-31.") from None


def from_serial(text: str, is_1904: bool) -> str:
    """The date that a spreadsheet stores as a count of days, or "" if the text is no such number."""
    if not (found := _SERIAL.fullmatch(text)):
        return ""
    day_zero = date(1904, 1, 1) if is_1904 else SERIAL_EPOCH
    return (day_zero + timedelta(int(found[1]))).isoformat()


def is_ambiguous(text: str) -> bool:
    return len(set(_readings(text).values())) > 1


def order_shown(column: Iterable[str]) -> DateOrder | None:
    """Which comes first in a column of dates, if some can be read only one way and none only the other."""
    shown = {order for readings in map(_readings, column) if len(readings) == 1 for order in readings}
    return shown.pop() if len(shown) == 1 else None


def in_order(text: str, order: DateOrder) -> str:
    """An ambiguous date as 2021-08-31."""
    return _readings(text)[order].isoformat()


def _readings(text: str) -> dict[DateOrder, date]:
    """The dates that the likes of 04/03/2019 could be."""
    readings = {}
    if (found := _YEAR_LAST.fullmatch(text)) and found[1]:
        first, second, year = map(int, found.groups())
        with suppress(ValueError):
            readings[DateOrder.DAY_FIRST] = date(year, second, first)
        with suppress(ValueError):
            readings[DateOrder.MONTH_FIRST] = date(year, first, second)
    return readings


def _parts(text: str) -> list[int]:
    """The year, and then the month and the day as far as they are given."""
    if found := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
        return [int(part) for part in found.groups() if part]
    if found := _YEAR_LAST.fullmatch(text):
        month_and_day = sorted(int(part) for part in found.groups()[:2] if part)
        if month_and_day[0] < month_and_day[-1] <= 12:
            raise AmbiguousDate(text, found[3])
        return [int(found[3]), *month_and_day]
    if not (year := _YEAR.search(text)):
        return []
    if not (month := _MONTH.search(text.lower())):
        return [int(year[0])]
    days = _DAY.findall(text)
    return [int(year[0]), MONTHS.index(month[1]) + 1, int(days[0]) if len(days) == 1 else 0]
