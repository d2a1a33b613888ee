"""Tantivy frees the interpreter while it works, so a search can use a second core."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")


def in_thread(work: Callable[..., T], *arguments: Any) -> Future[T]:
    """The work must not use the database, since nothing would close that thread's connection."""
    thread = ThreadPoolExecutor(1)
    try:
        return thread.submit(work, *arguments)
    finally:
        thread.shutdown(wait=False)
