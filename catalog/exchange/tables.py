"""Finds the table in a CSV file or a workbook, whatever its separator and whatever stands above its header."""

import csv
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, takewhile

from catalog.exchange.own_columns import with_own_columns
from catalog.exchange.rows import BadRow, Row, quoted
from catalog.exchange.safe_csv import unguarded
from catalog.exchange.uploads import Content, lines_in
from catalog.exchange.vocabulary import meaning, preference
from catalog.models.own_field import KEY_PREFIX, OwnField

MAX_ROWS_ABOVE_HEADER = 20
MAX_CELL_CHARS = 10_000_000
MAX_HEADING_CHARS = 100

_SEPARATORS = "\t,;|"  # a table of one column is read with the first, which leaves the commas in its cells alone


@dataclass(frozen=True, slots=True)
class TableRow:
    number: int
    cells: Sequence[str]


Grid = Callable[[], Iterator[TableRow | BadRow]]


@dataclass(frozen=True, slots=True)
class Table:
    grid: Grid
    header: TableRow
    columns: Mapping[str, Sequence[int]]  # for each of our names, the positions that hold it, best first
    remarks: Sequence[BadRow]

    def above(self) -> list[str]:
        """The cells that stand above the header."""
        lines = takewhile(lambda line: line != self.header, self.grid())
        return [cell for line in lines if isinstance(line, TableRow) for cell in line.cells]

    def rows(self) -> Iterator[Row | BadRow]:
        """The values by our names for the columns."""
        width = len(self.header.cells)
        for line in self.grid():
            if isinstance(line, BadRow):
                if line.line > self.header.number:
                    yield line
            elif line.number <= self.header.number or line.cells == self.header.cells:
                continue
            elif any(map(str.strip, line.cells[width:])):
                yield BadRow(line.number, "It has more cells than the header. Put quotes round a cell with a comma.")
            else:
                yield Row(line.number, {name: _first(line.cells, places) for name, places in self.columns.items()})


def find_table(
    content: Content, section: str, needed: Collection[str], own_fields: Sequence[OwnField] = ()
) -> Table | None:
    """The table whose header names most of a section's columns, and at least one of those needed."""
    if isinstance(content, str):
        grids: dict[str, Grid] = {separator: partial(text_lines, content, separator) for separator in _SEPARATORS}
    else:
        grids = {name: partial(sheet_lines, rows) for name, rows in content.items()}
    candidates = [
        (name, line, columns)
        for name, grid in grids.items()
        for line in islice(grid(), MAX_ROWS_ABOVE_HEADER + 1)
        if isinstance(line, TableRow) and (columns := _columns(line, section)).keys() & needed
    ]
    if not candidates:
        return None
    name, header, columns = max(candidates, key=lambda candidate: _merit(candidate[1], candidate[2], section))
    columns = with_own_columns(header.cells, columns, own_fields)
    others = [] if isinstance(content, str) else sorted({other for other, *_ in candidates} - {name})
    remarks = [
        f"Only the sheet {quoted(name)} was read. Save {quoted(other)} as a file of its own." for other in others
    ]
    known = {place for places in columns.values() for place in places}
    if unknown := [cell for place, cell in enumerate(header.cells) if cell.strip() and place not in known]:
        remarks.append(f"These columns were not read: {quoted(', '.join(unknown))}.")
    return Table(grids[name], header, columns, [BadRow(header.number, remark) for remark in remarks])


def text_lines(text: str, separator: str) -> Iterator[TableRow | BadRow]:
    """The rows that are not blank, each with the line on which it starts."""
    csv.field_size_limit(MAX_CELL_CHARS)
    reader = csv.reader(lines_in(text), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        number = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            lost = f" Lines {number} to {reader.line_num} were not read." if reader.line_num > number else ""
            yield BadRow(number, f'A cell starts with a quotation mark (") and does not end with one.{lost}')
        else:
            if any(map(str.strip, cells)):
                yield TableRow(number, cells)


def sheet_lines(rows: Iterable[Sequence[str]]) -> Iterator[TableRow]:
    return (TableRow(number, cells) for number, cells in enumerate(rows, start=1) if any(map(str.strip, cells)))


def _columns(line: TableRow, section: str) -> dict[str, list[int]]:
    columns: dict[str, list[int]] = {}
    for place, cell in enumerate(line.cells):
        if len(cell) <= MAX_HEADING_CHARS and (name := _own_field(section, cell) or meaning(section, cell)):
            columns.setdefault(name, []).append(place)
    for places in columns.values():
        places.sort(key=lambda place: _preference(section, line.cells[place]))
    return columns


def _own_field(section: str, heading: str) -> str:
    """A heading such as field_audience is passed on as it is, since only the import knows the topic's fields."""
    name = heading.strip().lower()
    return name if section == "columns" and name.startswith(KEY_PREFIX) else ""


def _preference(section: str, heading: str) -> int:
    return 0 if _own_field(section, heading) else preference(section, heading)


def _merit(header: TableRow, columns: Mapping[str, Sequence[int]], section: str) -> tuple[int, ...]:
    """A title such as "Links" above the header "url" loses to it."""
    best_name = min(_preference(section, header.cells[places[0]]) for places in columns.values())
    return len(columns), len(header.cells), -best_name


def _first(cells: Sequence[str], places: Sequence[int]) -> str:
    return next((unguarded(cells[place]) for place in places if place < len(cells) and cells[place].strip()), "")
