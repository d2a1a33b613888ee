"""Picks the reader for a file of resources."""

from collections.abc import Iterator
from typing import IO

from catalog.exchange import jsonl
from catalog.exchange.rows import BadRow, Row, Unreadable


def read_records(file: IO[bytes], name: str) -> Iterator[Row | BadRow]:
    """The rows of a file, for `import_records`. Raises Unreadable, perhaps only as they are read."""
    if not name.lower().endswith(".jsonl"):
        raise Unreadable("Its name should end in .jsonl.")
    return jsonl.read(file)
