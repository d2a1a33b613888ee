"""What reference managers do alike in every format, and how our exports carry what they would lose."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from urllib.parse import unquote

from catalog.exchange.cells import COLUMNS, PRIVATE_COLUMNS, cells_of
from catalog.exchange.dates import published
from catalog.exchange.rows import BadValue
from catalog.models.own_field import KEY_PREFIX
from catalog.record import Record

_NOT_ON_THE_WEB = re.compile(r"<Go to ISI>\S*|(?<!\S)(?:file|internal-pdf|zotero):/.*", re.IGNORECASE)
_BETWEEN_ADDRESSES = re.compile(r"[;,]?\s++(?=https?://|www\.)|;(?=https?://)")
_STYLED = re.compile(r"<(i|em|sub|sup|scp?|span)(?: [^<>]*+)?>([^<]*+)</\1>")
_UNSAFE_IN_A_LINE = re.compile(r"[%{}\\@\x00-\x1f\x85\u2028\u2029]|\A\s|\s\Z")


def addresses(fields: Iterable[str]) -> list[str]:
    """EndNote puts several in one field, among links to its own databases and to files."""
    lines = (line for field in fields for line in _NOT_ON_THE_WEB.sub("", field).split("\n"))
    return [address for line in lines for part in _BETWEEN_ADDRESSES.split(line) if (address := part.strip(" ;"))]


def dated(year: str, date: str) -> str:
    """One date from two fields. Zotero's date holds the year; EndNote's is the rest, such as "Aug 31"."""
    found = re.search("[0-9]{4}", year)
    if not found:
        return date or year
    with suppress(BadValue):
        whole = published(date if re.search("[0-9]{4}", date) else f"{date} {found[0]}" if date[:3].isalpha() else year)
        if whole.startswith(found[0]):
            return whole
    return year


def author(name: str) -> str:
    """EndNote marks an organisation with a comma at the end."""
    return plain(name).removesuffix(",")


def plain(text: str) -> str:
    """On one line, and without the tags with which Zotero and Mendeley set a species in italics."""
    return " ".join(unicodedata.normalize("NFC", _STYLED.sub(r"\2", text)).split())


def extras_of(record: Record, carried: Iterable[str]) -> dict[str, str]:
    """The cells that a format's own fields would not bring back, escaped so that none can end a line or an entry."""
    cells = cells_of(record)
    for name in carried:
        if _comes_back(name, record.get(name)):
            del cells[name]
    return {
        name: _UNSAFE_IN_A_LINE.sub(lambda found: "%" + found[0].encode().hex("%"), str(value))
        for name, value in cells.items()
        if value not in (None, "") and (name, value) != ("referrals", 0)
    }


def from_extras(extras: Mapping[str, str]) -> dict[str, str]:
    known = (*COLUMNS, *PRIVATE_COLUMNS)
    values = {name: unquote(value) for name, value in extras.items() if name in known or name.startswith(KEY_PREFIX)}
    # Where an extra replaces a field, whatever else was read from that field is wrong too.
    derived = {"url": "other_urls", "authors": "corporate_authors"}
    return {other: "" for name, other in derived.items() if name in values} | values


def work_title(record: Record) -> str:
    """Of the larger work, if the record is a part of one."""
    return (record.get("part_of") or {}).get("title") or ""


def _comes_back(name: str, value: str | list[str] | None) -> bool:
    texts = [value] if isinstance(value, str) else value or []
    return texts == (addresses(texts) if name == "url" else list(map(author if name == "authors" else plain, texts)))
