"""Picks the reader for a file of resources. It goes by what the file holds, since EndNote calls everything .txt."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import IO

from catalog.exchange import bibtex, bookmarks, csl, jsonl, ris, sheets
from catalog.exchange.free_text import lines_of
from catalog.exchange.rows import BadFile, BadRow, Row
from catalog.exchange.tables import Table, find_table
from catalog.exchange.uploads import Content, content_of, lines_in
from catalog.models import OwnField

MAX_FILE_MEGABYTES = 200  # of any format but JSON Lines, which is not held in memory


def read_records(file: IO[bytes], name: str, own_fields: Sequence[OwnField] = ()) -> Iterator[Row | BadRow]:
    """The rows of a file, for `import_records`. Raises BadFile, for JSON Lines also as the rows are read."""
    rows = jsonl.read(file) if name.lower().endswith((".jsonl", ".ndjson")) else _rows(file, own_fields)
    if (first := next(rows, None)) is None:
        raise BadFile("It holds no resources.")
    return chain([first], rows)


def _rows(file: IO[bytes], own_fields: Sequence[OwnField]) -> Iterator[Row | BadRow]:
    content = content_of(file, MAX_FILE_MEGABYTES)
    table = find_table(content, "columns", {"url", "doi"}, own_fields)
    if rows := references_in(content, table):
        return rows
    if table:
        return sheets.read(table)
    if next(lines_of(content), None) is None:
        return iter(())
    raise BadFile(_advice(content.lstrip() if isinstance(content, str) else ""))


def references_in(content: Content, table: Table | None) -> Iterator[Row | BadRow] | None:
    """The rows of bookmarks, CSL-JSON, RIS or BibTeX, if that is what the file holds.

    A cell may quote BibTeX, and a line of BibTeX may look like a table's header: whichever comes first decides.
    """
    if not isinstance(content, str):
        return None
    if bookmarks.is_bookmarks(content):
        return bookmarks.read(content)
    if csl.is_csl(content):
        return csl.read(content)
    readers = (ris, bibtex) if ris.has_records(content) else (bibtex,)
    for line in islice(lines_in(content), table.header.number if table else None):
        for reader in readers:
            if reader.START.match(line):
                rows: Iterator[Row | BadRow] = reader.read(content)
                return rows
    return None


def _advice(text: str) -> str:
    if text.startswith(("{", "[")):
        return "It looks like JSON. Put one record on each line, and end the file's name in .jsonl."
    if text.startswith(("<", "%0")):
        return "EndNote's own formats and XML cannot be read. Export as RIS instead."
    return (
        "It has no header row with a column named url or doi, and is not RIS, BibTeX or bookmarks. "
        "Add a header row; from EndNote, export as RIS."
    )
