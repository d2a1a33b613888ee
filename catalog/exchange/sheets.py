"""Resources as a table, one on each row."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from catalog.exchange import references
from catalog.exchange.cells import COLUMNS, cells_of, split
from catalog.exchange.rows import BadRow, Row
from catalog.exchange.safe_csv import csv_lines
from catalog.exchange.tables import Table
from catalog.record import Record


def write(records: Iterable[Record]) -> Iterator[str]:
    rows = map(cells_of, records)
    first = next(rows, None)
    yield from csv_lines(first or COLUMNS, (row.values() for row in chain([first] if first else [], rows)))


def read(table: Table) -> Iterator[Row | BadRow]:
    remarks = table.remarks
    for row in table.rows():
        if isinstance(row, Row):
            yield Row(row.line, _values(row.values), remarks)
            remarks = ()
        else:
            yield row


def _values(cells: Mapping[str, str]) -> dict[str, Any]:
    def cell(name: str) -> str:
        return cells.get(name, "").strip()

    values: dict[str, Any] = dict(cells)
    if "other_urls" not in cells:  # our own files, which have that column, must load as they are
        urls = references.addresses(cell("url").splitlines())
        values |= {
            "url": next(iter(urls), None),
            "other_urls": urls[1:],
            "title": references.plain(cell("title")),
            "authors": cell("authors").replace("//", ";"),  # as EndNote separates them
        }
    return values | {
        "published": references.dated(cell("year"), cell("published")),
        "publisher": cell("journal") or cell("publisher"),
        "categories": split(cell("categories")) + split(cell("secondary_category")),
        "author_keywords": split(cell("author_keywords")) + split(cell("automatic_tags")),
    }
