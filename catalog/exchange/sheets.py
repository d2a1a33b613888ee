"""Resources as a table, one on each row."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from catalog.exchange import dates, references
from catalog.exchange.cells import COLUMNS, cells_of, split
from catalog.exchange.rows import BadRow, Row, quoted
from catalog.exchange.safe_csv import csv_lines
from catalog.exchange.tables import Table
from catalog.exchange.values import is_blank
from catalog.exchange.vocabulary import meaning
from catalog.record import Record

# What a spreadsheet shows for a formula that failed, or in a column that is too narrow.
_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:DIV/0|NULL|NUM|REF|SPILL|VALUE)!|#{2,40})")
_NUMBERED = ("volume", "issue", "pages")
_MAY_SAY_UNKNOWN = ("authors", "journal", "publisher", *_NUMBERED)  # with "n/a" or a dash


def write(records: Iterable[Record]) -> Iterator[str]:
    rows = map(cells_of, records)
    first = next(rows, None)
    yield from csv_lines(first or COLUMNS, (row.values() for row in chain([first] if first else [], rows)))


def read(table: Table) -> Iterator[Row | BadRow]:
    remarks, date_cells = list(table.remarks), _DateCells(table)
    for row in table.rows():
        if isinstance(row, Row):
            cells = {**row.values, **date_cells.of(row, remarks), **_emptied_errors(row, remarks)}
            yield Row(row.line, _values(cells), remarks)
            remarks = []
        else:
            yield row


def _emptied_errors(row: Row, remarks: list[BadRow]) -> dict[str, str]:
    """Otherwise a look-up that found nothing would put "#N/A" in the catalogue."""
    errors = {name: cell for name, cell in row.values.items() if _ERROR.fullmatch(cell)}
    for name, cell in errors.items():
        remarks.append(BadRow(row.line, f"The cell {quoted(name)} shows the error {cell}, and was taken as empty."))
    return dict.fromkeys(errors, "")


class _DateCells:
    """Reads the dates that make sense only in their table."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._has_met_serial = False
        self._orders: dict[str, dates.DateOrder | None] = {}

    def of(self, row: Row, remarks: list[BadRow]) -> dict[str, str]:
        """Those of the row's dates that had to be rewritten."""
        rewritten = {}
        for name in ("published", "year"):
            text = row.values.get(name, "").strip()
            if day := dates.from_serial(text, self._table.is_1904):
                rewritten[name] = day
                if not self._has_met_serial:
                    remark = f"Numbers such as {text} were read as a spreadsheet's dates. This one is {day}."
                    remarks.append(BadRow(row.line, remark))
                self._has_met_serial = True
            elif dates.is_ambiguous(text) and (order := self._order(name)):
                rewritten[name] = dates.in_order(text, order)
        return rewritten

    def _order(self, name: str) -> dates.DateOrder | None:
        if name not in self._orders:
            column = (row.values[name].strip() for row in self._table.rows() if isinstance(row, Row))
            self._orders[name] = dates.order_shown(column)
        return self._orders[name]


def _values(cells: Mapping[str, str]) -> dict[str, Any]:
    def cell(name: str) -> str:
        return cells.get(name, "").strip()

    is_foreign = "other_urls" not in cells  # our own files, which have that column, must load as they are
    if is_foreign:
        cells = {name: text for name, text in cells.items() if not (name in _MAY_SAY_UNKNOWN and is_blank(text))}
    values: dict[str, Any] = dict(cells)
    keywords = split(cell("author_keywords"))
    if is_foreign:
        values |= {name: re.sub(r"\A([0-9]+)\.0\Z", r"\1", cell(name)) for name in _NUMBERED}  # as pandas writes 12
        urls = references.addresses(cell("url").splitlines())
        values |= {
            "url": next(iter(urls), None),
            "other_urls": urls[1:],
            "authors": cell("authors").replace("//", ";"),  # as EndNote separates them
        }
        # Pocket gives the address for a page that has no title, and puts bars between tags.
        values["title"] = "" if cell("title") in urls else references.plain(cell("title"))
        keywords = [tag for keyword in keywords for tag in keyword.split("|")]
    if meaning("reading_states", cell("status")):
        del values["status"]
    source = references.source_of(meaning("types", cell("type")), cell("journal"), cell("publisher"))
    return (
        source
        | values
        | {
            "published": references.dated(cell("year"), cell("published")),
            "publisher": source["publisher"],
            "categories": split(cell("categories")) + split(cell("secondary_category")),
            "author_keywords": keywords + split(cell("automatic_tags")),
        }
    )
