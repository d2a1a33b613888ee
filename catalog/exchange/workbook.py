"""Excel and OpenDocument workbooks.

They are opened in a process of their own: a small file can unpack to gigabytes, or hold one stray cell in a far
corner, and the library then ends its whole process.
"""

import io
import json
import resource
import subprocess
import sys
from contextlib import suppress

from catalog.exchange.rows import BadFile

MAX_MEMORY_BYTES = 1_500_000_000
MAX_SECONDS = 60

_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def is_workbook(data: bytes) -> bool:
    return data.startswith(_SIGNATURES)


def sheets_of(data: bytes) -> dict[str, list[list[str]]]:
    """The rows of each sheet that is not hidden, by its name. Raises Unreadable."""
    command = [sys.executable, "-c", f"import sys; sys.path[:] = {sys.path!r}; import {__name__} as m; m.main()"]
    try:
        child = subprocess.run(command, input=data, capture_output=True, timeout=MAX_SECONDS, check=True)
    except subprocess.SubprocessError:
        raise BadFile(
            "It cannot be opened as a spreadsheet: it is another kind of document, has a password, is damaged or is "
            "too large. Save the list as CSV and try again."
        ) from None
    return dict(json.loads(child.stdout))


def main() -> None:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with suppress(ValueError):  # macOS does not allow it, nor does a lower limit that is already set
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = {
        sheet.name: [list(map(_shown, row)) for row in book.get_sheet_by_name(sheet.name).to_python(False)]
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    }
    sys.stdout.write(json.dumps(sheets))


def _shown(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
