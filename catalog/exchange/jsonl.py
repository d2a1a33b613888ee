"""JSON Lines: one record on each line. It carries everything, and is read as a stream."""

import json
from collections.abc import Iterable, Iterator
from typing import IO

from catalog.exchange.rows import BadRow, Row, Unreadable
from catalog.record import Record

MAX_LINE_BYTES = 20_000_000

# JSON allows these in a string, but many programs end a line at them.
_LINE_ENDS = ("\x85", "\u2028", "\u2029")


def write(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        line = json.dumps(record, ensure_ascii=False)
        for end in _LINE_ENDS:
            line = line.replace(end, f"\\u{ord(end):04x}")
        yield line + "\n"


def read(file: IO[bytes]) -> Iterator[Row | BadRow]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), start=1):
        if len(line) > MAX_LINE_BYTES:
            raise Unreadable(f"Line {number} is longer than {MAX_LINE_BYTES // 1_000_000} MB.")
        if number == 1 and b"\0" in line:
            raise Unreadable("A JSON Lines file must be UTF-8 text. If this one is UTF-16, save it again as UTF-8.")
        if line.strip():
            yield _row(number, line)


def _row(number: int, line: bytes) -> Row | BadRow:
    try:
        values = json.loads(line)
    except UnicodeDecodeError:
        return BadRow(number, "It is not UTF-8 text. Save the file again as UTF-8.")
    except json.JSONDecodeError as error:
        return BadRow(number, f"It is not one whole JSON record (column {error.colno}: {error.msg}).")
    except (ValueError, RecursionError):
        return BadRow(number, "It is nested too deeply, or holds a number that is too long.")
    if not isinstance(values, dict):
        return BadRow(number, 'Each line should hold one record, such as {"url": "https://example.org/"}.')
    return Row(number, {name.strip().lower(): value for name, value in values.items()})
