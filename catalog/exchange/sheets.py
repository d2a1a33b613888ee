"""Resources as a table, one on each row."""

from collections.abc import Iterable, Iterator
from itertools import chain

from catalog.exchange.cells import COLUMNS, cells_of
from catalog.exchange.safe_csv import csv_lines
from catalog.record import Record


def write(records: Iterable[Record]) -> Iterator[str]:
    rows = map(cells_of, records)
    first = next(rows, None)
    yield from csv_lines(first or COLUMNS, (row.values() for row in chain([first] if first else [], rows)))
