"""Picks the reader for a file of resources. It goes by what the file holds, since EndNote calls everything .txt."""

from collections.abc import Iterator
from typing import IO

from catalog.exchange import bibtex, bookmarks, jsonl, ris, sheets
from catalog.exchange.rows import BadRow, Row, Unreadable
from catalog.exchange.tables import content_of, find_table
from catalog.exchange.uploads import bytes_of

MAX_FILE_MEGABYTES = 200  # of any format but JSON Lines, which is not held in memory


def read_records(file: IO[bytes], name: str) -> Iterator[Row | BadRow]:
    """The rows of a file, for `import_records`. Raises Unreadable, for JSON Lines only as the rows are read."""
    if name.lower().endswith((".jsonl", ".ndjson")):
        return jsonl.read(file)
    content = content_of(bytes_of(file, MAX_FILE_MEGABYTES))
    text = content if isinstance(content, str) else ""
    if bookmarks.is_bookmarks(text):
        return bookmarks.read(text)
    # An abstract in a table may quote a line of RIS or BibTeX, and a line of RIS may look like a header.
    table = None if name.lower().endswith((".ris", ".bib")) else find_table(content, "columns", {"url", "doi"})
    if not (table and len(table.columns) > 1):
        if ris.is_ris(text):
            return ris.read(text)
        if bibtex.is_bibtex(text):
            return bibtex.read(text)
    if table:
        return sheets.read(table)
    if isinstance(content, str) and not text.strip():
        return iter(())  # as the export of an empty topic is
    raise Unreadable(_advice(text.lstrip()))


def _advice(text: str) -> str:
    if text.startswith(("{", "[")):
        return "It looks like JSON. Put one record on each line, and end the file's name in .jsonl."
    if text.startswith(("<", "%0")):
        return "EndNote's own formats and XML cannot be read. Export as RIS instead."
    return (
        "It has no header row with a column named url or doi, and is not RIS, BibTeX or bookmarks. "
        "Add a header row; from EndNote, export as RIS."
    )
