"""JSON Lines: one record on each line. It carries everything, and is read as a stream."""

import json
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from typing import IO

from catalog.exchange.cells import COLUMNS, NESTED, PRIVATE_COLUMNS
from catalog.exchange.rows import BadFile, BadRow, Row, quoted
from catalog.models.own_field import KEY_PREFIX
from catalog.record import Record

MAX_LINE_BYTES = 20_000_000
MAX_NAMES = 200  # of fields, past which unknown ones are no longer pointed out

# JSON allows these in a string, but many programs end a line at them.
_LINE_ENDS = ("\x85", "\u2028", "\u2029")


def write(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        line = json.dumps(record, ensure_ascii=False)
        for end in _LINE_ENDS:
            line = line.replace(end, f"\\u{ord(end):04x}")
        yield line + "\n"


def read(file: IO[bytes]) -> Iterator[Row | BadRow]:
    seen = {*COLUMNS, *PRIVATE_COLUMNS, *NESTED, "fields"}
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), start=1):
        if len(line) > MAX_LINE_BYTES:
            raise BadFile(f"Line {number} is longer than {MAX_LINE_BYTES // 1_000_000} MB, so reading ended there.")
        if number == 1 and b"\0" in line:
            raise BadFile("It is not UTF-8 text, as JSON Lines must be. Save it again as UTF-8.")
        if number == 1 and line.removeprefix(BOM_UTF8).strip() == b"[":
            raise BadFile("It is one JSON list. Put each record on a line of its own, with no list round them.")
        if not line.removeprefix(BOM_UTF8).strip():
            continue
        row = _row(number, line)
        if isinstance(row, Row) and len(seen) < MAX_NAMES and (unknown := _unknown(row, seen)):
            seen.update(unknown)
            remark = BadRow(number, f"These fields were not read: {quoted(', '.join(unknown))}.")
            row = Row(number, row.values, [remark])
        yield row


def _unknown(row: Row, seen: set[str]) -> list[str]:
    return sorted(name for name in row.values.keys() - seen if not name.startswith(KEY_PREFIX))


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
