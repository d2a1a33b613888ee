"""A record as flat cells, which is how tables, RIS and BibTeX hold it."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import unquote

from catalog.record import Record

Cell = str | int | float | None

PLACE_PARTS = ("name", "country", "lat", "lon", "source")
COLUMNS = (
    *("url", "other_urls", "title", "authors", "published", "synopsis", "publisher", "doi", "language", "type"),
    *("categories", "keywords", "author_keywords", "referrals"),
    *(f"place_{part}" for part in PLACE_PARTS),
)
PRIVATE_COLUMNS = ("status", "text")

_ITEM = re.compile(r'\s*+(?:"((?:[^"]|"")*+)"[ ]*+(?:[;\n]|\Z)|([^;\n]*+)[;\n]?)')
_UNSAFE_IN_A_LINE = re.compile(r"[%{}\\@\x00-\x1f\x85\u2028\u2029]|\A\s|\s\Z")


def cells_of(record: Record) -> dict[str, Cell]:
    cells = {name: record.get(name) for name in (*COLUMNS, *(name for name in PRIVATE_COLUMNS if name in record))}
    cells["keywords"] = [f"{found['keyword']} ({found['count']})" for found in record["keywords"]]
    cells |= {f"place_{part}": (record["place"] or {}).get(part) for part in PLACE_PARTS}
    return {name: joined(value) if isinstance(value, list) else value for name, value in cells.items()}


def joined(items: Iterable[str]) -> str:
    """A list in one cell. An item that holds a separator is quoted."""
    return "; ".join('"' + item.replace('"', '""') + '"' if re.search('[;\n]|^"', item) else item for item in items)


def split(cell: str) -> list[str]:
    """The items of a cell, which semicolons or line breaks separate."""
    items = (in_quotes.replace('""', '"') or bare.strip() for in_quotes, bare in _ITEM.findall(cell))
    return [item for item in items if item]


def extras_of(record: Record, carried: Iterable[str]) -> dict[str, str]:
    """The cells for which a format has no field of its own, escaped so that none can end a line or an entry."""
    cells = cells_of(record)
    for name in carried:
        del cells[name]
    return {
        name: _UNSAFE_IN_A_LINE.sub(lambda found: "%" + found[0].encode().hex("%"), str(value))
        for name, value in cells.items()
        if value not in (None, "") and (name, value) != ("referrals", 0)
    }


def from_extras(extras: Mapping[str, str]) -> dict[str, str]:
    return {name: unquote(value) for name, value in extras.items() if name in (*COLUMNS, *PRIVATE_COLUMNS)}
