"""Tells a cell that a person changed from one that a spreadsheet merely wrote back in its own way.

Opened and saved, 2021-08 comes back as Aug-21, the pages 3-12 as 12-Mar, and the volume 007 as 7.
"""

import re
import unicodedata
from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal
from functools import cache
from itertools import permutations
from typing import NamedTuple

from catalog.exchange.dates import SERIAL_EPOCH
from catalog.exchange.safe_csv import unguarded

MAX_EXCEL_CHARS = 32_767  # in one cell
MAX_DATE_CHARS = 40
MIN_ROUNDED_DIGITS = 9  # a spreadsheet shows at least so many, unless it turns to the form 1.23E+15
MONTH_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt", "sv", "da", "nb")

_NUMBER = re.compile(r"[+-]?(?:[0-9]{1,40}(?:[.,][0-9]{0,40})?|[.,][0-9]{1,40})(?:[eE][+-]?[0-9]{1,3})?")
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}(?:-[0-9]{2})?")
_MIDNIGHT = re.compile(r"[T ](?:0?0:00(?::00)?|12:00(?::00)? AM)\Z")
_DATE_PART = re.compile(r"[0-9]{1,4}|[^\W\d_]+")
_CONTROL = re.compile(r"_x000D_|[\x00-\x08\x0b\x0c\x0e-\x1f]")


class DateReading(NamedTuple):
    year: str  # two digits or four, or none
    month: int
    day: int  # or 0


def is_resaved(written: str, cell: str) -> bool:
    """Whether a spreadsheet could have made `cell` of what was `written`, with nobody touching it."""
    if written == cell:
        return True
    written, cell = _tidy(written), _tidy(cell)
    if cell in (written, unguarded(written), written.encode("windows-1252", "replace").decode("windows-1252")):
        return True
    if len(cell) >= MAX_EXCEL_CHARS - written.count("\n") - 1 and written.startswith(cell):
        return True
    if written.lower() in ("true", "false"):
        return cell.lower() == written.lower()
    return _is_same_number(written, cell) or _is_same_date(written, cell)


def _tidy(text: str) -> str:
    text = _CONTROL.sub("", unicodedata.normalize("NFC", text))
    return re.sub(r"\r+\n?", "\n", text).replace("\N{NO-BREAK SPACE}", " ").strip()


def _is_same_number(written: str, cell: str) -> bool:
    if re.fullmatch(r"[1-9][0-9]{0,2}(?:[,.'’\s][0-9]{3})+", cell) and re.sub(r"\D", "", cell) == written:
        return True
    if not (_NUMBER.fullmatch(written) and _NUMBER.fullmatch(cell)):
        return False
    exact, shown = (Decimal(text.replace(",", ".")) for text in (written, cell))
    if exact == shown:
        return not re.match(r"0[0-9]", cell)  # only a person adds noughts in front
    digits = len(shown.as_tuple().digits)
    is_rounded = digits >= MIN_ROUNDED_DIGITS or "e" in cell.lower()
    return is_rounded and abs(exact - shown) <= Decimal(5).scaleb(shown.adjusted() - min(digits, 15))


def _is_same_date(written: str, cell: str) -> bool:
    cell = _MIDNIGHT.sub("", cell)
    if max(len(written), len(cell)) > MAX_DATE_CHARS:
        return False
    if re.fullmatch(r"[0-9]{5}(?:[.,]0+)?", cell):
        cell = (SERIAL_EPOCH + timedelta(int(cell[:5]))).isoformat()
    parts = _DATE_PART.findall(cell)
    # A spreadsheet writes a whole date, or else a month's name with a day or a year.
    if len(parts) != 3 and (all(map(str.isdecimal, parts)) or parts == _DATE_PART.findall(written.title())):
        return False
    return any(
        was.month == now.month
        and now.day in ((was.day,) if was.day else (0, 1))
        and (not was.year or (bool(now.year) and (was.year.endswith(now.year) or now.year.endswith(was.year))))
        for was in _readings(written)
        for now in _readings(cell)
    )


def _readings(text: str) -> Iterator[DateReading]:
    """Each date that a text could stand for, in one country or another."""
    parts = _DATE_PART.findall(text)
    if len(parts) not in (2, 3) or _DATE_PART.sub("", text).strip("-/., "):
        return
    if _ISO_DATE.fullmatch(text) or (len(parts) == 3 and len(parts[0]) == 4 and parts[0].isdecimal()):
        orders = ["ymd"[: len(parts)]]
    else:
        orders = ["dmy", "mdy"] if len(parts) == 3 else [*map("".join, (*permutations("md"), *permutations("my")))]
    for order in orders:
        named = dict(zip(order, parts, strict=True))
        year, month, day = named.get("y", ""), named["m"], named.get("d", "0")
        number = int(month) if month.isdecimal() else _months().get(month.lower(), 0)
        if 1 <= number <= 12 and day.isdecimal() and int(day) <= 31 and re.fullmatch(r"(?:[0-9]{2}){0,2}", year):
            yield DateReading(year, number, int(day))


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    months = {"mrz": 3}  # as Windows has it
    for language in MONTH_LANGUAGES:
        for width in ("wide", "abbreviated"):
            for number, name in get_month_names(width, locale=language).items():
                months.setdefault(name.lower().rstrip("."), number)
    return months
