"""CSV in which text stays text: no cell is one that a spreadsheet would run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

CONTENT_TYPE = "text/csv; charset=utf-8"
BYTE_ORDER_MARK = "\ufeff"  # without it, Excel garbles every accent

# Where an apostrophe goes. A spreadsheet that splits at semicolons or tabs, as Excel does in much of the world, heeds
# none of our quotes, so a cell may start after either, or after a line break. Apostrophes that were there already get
# one more, so that reading takes off only ours.
_FORMULA = re.compile(r"""(?<![^;\t\r\n])(?=(?:['"]|[^\S\t\r\n])*+[=+\-@＝＋－＠])|\A(?='*+\s)""")
_GUARD = re.compile(f"(?:{_FORMULA.pattern})'")


def csv_lines(header: Iterable[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """Give numbers as numbers, so that negative ones are not taken for formulas."""
    for row in chain([header], rows):
        line = io.StringIO()
        csv.writer(line).writerow(map(_guarded, row))
        yield line.getvalue()


def csv_download(name: str, header: Iterable[str], rows: Iterable[Iterable[object]]) -> StreamingHttpResponse:
    """The table as a file to save. The name has no extension."""
    return download(f"{name}.csv", CONTENT_TYPE, csv_lines(header, rows))


def download(filename: str, content_type: str, pieces: Iterable[str]) -> StreamingHttpResponse:
    response = StreamingHttpResponse(
        chain([BYTE_ORDER_MARK], pieces) if content_type == CONTENT_TYPE else pieces, content_type=content_type
    )
    response["Content-Disposition"] = content_disposition_header(True, filename) or "attachment"
    return response


def unguarded(cell: str) -> str:
    """A cell as it was before it was written."""
    return _GUARD.sub("", cell) if "'" in cell else cell


def _guarded(value: object) -> object:
    return value if value is None or isinstance(value, int | float) else _FORMULA.sub("'", str(value))
