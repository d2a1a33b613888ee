"""Finds the table in a CSV file or a workbook, whatever its separator and whatever stands above its header."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count, islice, takewhile

from catalog.exchange.own_columns import with_own_columns
from catalog.exchange.rows import BadRow, Row, RowNumber, quoted
from catalog.exchange.safe_csv import unguarded
from catalog.exchange.uploads import Content, lines_in
from catalog.exchange.vocabulary import meaning, preference
from catalog.exchange.workbook import WorkbookSheet
from catalog.models.own_field import KEY_PREFIX, OwnField

MAX_ROWS_ABOVE_HEADER = 20
MAX_CELL_CHARS = 10_000_000
MAX_HEADING_CHARS = 100

_SEPARATORS = "\t,;|"  # a table of one column is read with the first, which leaves the commas in its cells alone
_SEPARATOR_LINE = re.compile(r'"?sep=.?"?[\r\n]', re.IGNORECASE)  # Excel obeys it, and does not show it as a row
_WHOLE_ADDRESS = re.compile(r"(?!.*(?:…|\.\.\.))https?://\S+", re.IGNORECASE)
_LINK_FORMULA = re.compile(r'=HYPERLINK\s*\(\s*"((?:[^"]|"")*+)"\s*(?:[,;]\s*"((?:[^"]|"")*+)"\s*)?\)', re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class TableRow:
    number: int
    cells: Sequence[str]
    links: Mapping[int, str] = field(default_factory=dict)  # where cells link to, by their positions


Grid = Callable[[], Iterator[TableRow | BadRow]]


@dataclass(frozen=True, slots=True)
class Table:
    grid: Grid
    header: TableRow
    columns: Mapping[str, Sequence[int]]  # for each of our names, the positions that hold it, best first
    remarks: Sequence[BadRow]
    is_1904: bool = False  # whether its dates are days since 1904, and not since 1900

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
                yield Row(line.number, self._values(line))

    def _values(self, line: TableRow) -> dict[str, str]:
        values = {name: _first(line.cells, places) for name, places in self.columns.items()}
        if line.links:
            for name in self.columns.keys() & {"url", "other_urls", "part_of_url"}:
                links = (line.links[place] for place in self.columns[name] if place in line.links)
                values[name] = address_of(values[name], next(links, ""))
            if not values.get("url"):
                titles = (line.links[place] for place in self.columns.get("title", ()) if place in line.links)
                values["url"] = next(titles, "")
        return values


def address_of(shown: str, link: str) -> str:
    """A cell that shows a whole address means that one: typing over a linked cell leaves its old link behind."""
    return link if link and not _WHOLE_ADDRESS.fullmatch(shown.strip()) else shown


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
    if not candidates and "url" in needed:
        candidates = [(name, *found) for name, grid in grids.items() if (found := _linked_header(grid, section))]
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
    is_1904 = not isinstance(content, str) and isinstance(sheet := content[name], WorkbookSheet) and sheet.is_1904
    return Table(grids[name], header, columns, [BadRow(header.number, remark) for remark in remarks], is_1904)


def text_lines(text: str, separator: str) -> Iterator[TableRow | BadRow]:
    """The rows that are not blank, numbered as a spreadsheet would: a cell of several lines is in one row."""
    csv.field_size_limit(MAX_CELL_CHARS)
    reader = csv.reader(lines_in(text), delimiter=separator, skipinitialspace=True, strict=True)
    for number in map(RowNumber, count(0 if _SEPARATOR_LINE.match(text) else 1)):
        first_line = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            lost = f" Lines {first_line} to {reader.line_num} of the text were not read."
            cause = 'A cell starts with a quotation mark (") and does not end with one.'
            yield BadRow(number, cause + lost if reader.line_num > first_line else cause)
        else:
            if any(map(str.strip, cells)):
                yield _text_row(number, cells)


def sheet_lines(rows: Iterable[Sequence[str]]) -> Iterator[TableRow]:
    links = rows.links if isinstance(rows, WorkbookSheet) else {}
    for place, cells in enumerate(rows):
        if place in links or any(map(str.strip, cells)):
            yield TableRow(RowNumber(place + 1), cells, links.get(place, {}))


def _text_row(number: int, cells: list[str]) -> TableRow:
    """Programs that write CSV for Excel make links with a formula."""
    links = {}
    for place, cell in enumerate(cells):
        if cell.startswith("=") and (formula := _LINK_FORMULA.fullmatch(cell)):
            links[place], cells[place] = (text.replace('""', '"') for text in (formula[1], formula[2] or formula[1]))
    return TableRow(number, cells, links)


def _linked_header(grid: Grid, section: str) -> tuple[TableRow, dict[str, list[int]]] | None:
    """The header of a table that has no column named for addresses, but has one whose cells are links."""
    lines = [line for line in islice(grid(), 2 * MAX_ROWS_ABOVE_HEADER) if isinstance(line, TableRow)]
    headers = [(line, columns) for line in lines if (columns := _columns(line, section))]
    if not headers:
        return None
    header, columns = max(headers, key=lambda found: _merit(found[0], found[1], section))
    linked = Counter(place for line in lines if line.number > header.number for place in line.links)
    if not linked.keys().isdisjoint(columns.get("title", ())):
        return header, columns
    known = {place for places in columns.values() for place in places}  # a linked author leads to no resource
    unnamed = [place for place, _ in linked.most_common() if place not in known]
    return (header, columns | {"url": unnamed[:1]}) if unnamed else None


def _columns(line: TableRow, section: str) -> dict[str, list[int]]:
    columns: dict[str, list[int]] = {}
    for place, cell in enumerate(line.cells):
        may_be_heading = len(cell) <= MAX_HEADING_CHARS and place not in line.links
        if may_be_heading and (name := _own_field(section, cell) or meaning(section, cell)):
            columns.setdefault(name, []).append(place)
    for places in columns.values():
        places.sort(key=lambda place: _preference(section, line.cells[place]))
    return columns


def _own_field(section: str, heading: str) -> str:
    """A heading such as field_audience is passed on as it is, since only the import knows the topic's fields."""
    name = heading.strip().lower()
    return name if section == "columns" and name.startswith(KEY_PREFIX) else ""


def _preference(section: str, heading: str) -> int:
    return preference(section, heading) if meaning(section, heading) else 0


def _merit(header: TableRow, columns: Mapping[str, Sequence[int]], section: str) -> tuple[int, ...]:
    """A title such as "Links" above the header "url" loses to it."""
    best_name = min(_preference(section, header.cells[places[0]]) for places in columns.values())
    return len(columns), len(header.cells), -best_name


def _first(cells: Sequence[str], places: Sequence[int]) -> str:
    return next((unguarded(cells[place]) for place in places if place < len(cells) and cells[place].strip()), "")
