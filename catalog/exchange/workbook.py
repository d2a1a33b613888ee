"""Excel and OpenDocument workbooks.

They are opened in a process of their own: a small file can unpack to gigabytes, or hold one stray cell in a far
corner, and the library then ends its whole process.
"""

import io
import json
import resource
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from zipfile import BadZipFile, ZipFile

from lxml import etree

from catalog.exchange.rows import BadFile
from catalog.exchange.workbook_markup import Links, counts_from_1904, links_in

MAX_MEMORY_BYTES = 1_500_000_000
MAX_SECONDS = 60

_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class WorkbookSheet(list[list[str]]):
    """Its rows, as they are shown."""

    def __init__(self, rows: Iterable[list[str]], links: Iterable[tuple[int, int, str]], is_1904: bool) -> None:
        super().__init__(rows)
        self.is_1904 = is_1904  # whether its dates are days since 1904, and not since 1900
        self.links: dict[int, dict[int, str]] = {}  # the web pages that its cells link to, by row and column from 0
        for row, column, link in links:
            if link.lower().startswith(("http://", "https://", "www.")):
                self.links.setdefault(row, {})[column] = link


def is_workbook(data: bytes) -> bool:
    return data.startswith(_SIGNATURES)


def sheets_of(data: bytes) -> dict[str, WorkbookSheet]:
    """The rows of each sheet that is not hidden, by its name. Raises BadFile."""
    command = [sys.executable, "-c", f"import sys; sys.path[:] = {sys.path!r}; import {__name__} as m; m.main()"]
    try:
        child = subprocess.run(command, input=data, capture_output=True, timeout=MAX_SECONDS, check=True)
    except subprocess.SubprocessError:
        raise BadFile(
            "It cannot be opened as a spreadsheet: it is another kind of document, has a password, is damaged or is "
            "too large. Save the list as CSV and try again."
        ) from None
    return {name: WorkbookSheet(*sheet) for name, sheet in json.loads(child.stdout).items()}


def main() -> None:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with suppress(ValueError):  # macOS does not allow it, nor does a lower limit that is already set
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    data = sys.stdin.buffer.read()
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = {
        sheet.name: [list(map(_shown, row)) for row in book.get_sheet_by_name(sheet.name).to_python(False)]
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    }
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            links, is_1904 = links_in(archive, sheets), counts_from_1904(archive)
    except (BadZipFile, etree.XMLSyntaxError):  # .xls is not an archive, and calamine takes XML that lxml refuses
        links, is_1904 = {}, False
    for name, found in links.items():
        _add_labels(sheets[name], found)
    listed = {name: [(*position, link.address) for position, link in links.get(name, {}).items()] for name in sheets}
    sys.stdout.write(json.dumps({name: (rows, listed[name], is_1904) for name, rows in sheets.items()}))


def _add_labels(rows: list[list[str]], links: Links) -> None:
    """A formula that a program wrote has no value, or 0, until a spreadsheet has worked it out."""
    for (row, column), link in links.items():
        rows.extend([] for _ in range(len(rows), row + 1))
        rows[row] += [""] * (column + 1 - len(rows[row]))
        if rows[row][column] in ("", "0"):
            rows[row][column] = link.label


def _shown(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
