"""Splits long work, so that no transaction holds SQLite's write lock for more than about 50 ms."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from django.db.models import QuerySet

CHUNK_ROWS = 200

T = TypeVar("T")


def chunks(items: Iterable[T], size: int = CHUNK_ROWS) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def id_chunks(rows: QuerySet[Any], size: int = CHUNK_ROWS) -> Iterator[list[int]]:
    """The ids of the rows, in order. No cursor stays open in between, so the caller may change or delete them."""
    ids = rows.order_by("pk").values_list("pk", flat=True)
    chunk = list(ids[:size])
    while chunk:
        yield chunk
        chunk = list(ids.filter(pk__gt=chunk[-1])[:size])
