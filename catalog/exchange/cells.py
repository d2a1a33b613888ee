"""A record as flat cells, which is how tables, RIS and BibTeX hold it."""

import re
from collections.abc import Iterable

from catalog.fields import FIELD_NAMES
from catalog.models.own_field import KEY_PREFIX
from catalog.record import Record

Cell = str | int | float | None

PLACE_PARTS = ("name", "country", "lat", "lon", "source")
NESTED = {"place": PLACE_PARTS, "part_of": ("title", "url")}  # each key has a column, such as place_name
COLUMNS = tuple(
    column
    for name in FIELD_NAMES
    for column in ([f"{name}_{key}" for key in NESTED[name]] if name in NESTED else [name])
)
PRIVATE_COLUMNS = ("status", "rejection", "text", "doubtful", "set_aside", "part_position")

_ITEM = re.compile(r'\s*+(?:"((?:[^"]|"")*+)"[ ]*+(?:[;\n]|\Z)|([^;\n]*+)[;\n]?)')


def cells_of(record: Record) -> dict[str, Cell]:
    cells = {name: record.get(name) for name in (*COLUMNS, *(name for name in PRIVATE_COLUMNS if name in record))}
    cells["keywords"] = [f"{found['keyword']} ({found['count']})" for found in record["keywords"]]
    cells |= {f"{name}_{key}": (record.get(name) or {}).get(key) for name, keys in NESTED.items() for key in keys}
    cells |= {KEY_PREFIX + slug: value for slug, value in (record.get("fields") or {}).items()}
    return {name: joined(value) if isinstance(value, list) else value for name, value in cells.items()}


def joined(items: Iterable[str]) -> str:
    """A list in one cell. An item that holds a separator is quoted."""
    return "; ".join('"' + item.replace('"', '""') + '"' if re.search('[;\n]|^"', item) else item for item in items)


def split(cell: str) -> list[str]:
    """The items of a cell, which semicolons or line breaks separate."""
    items = (in_quotes.replace('""', '"') or bare.strip() for in_quotes, bare in _ITEM.findall(cell))
    return [item for item in items if item]
