"""Keeps large bodies on disk while they arrive, and until there is room for them in memory."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Self

MAX_UNSPOOLED_BYTES = 600_000


class SpoolError(Exception):
    """Our own disk failed. It is no OSError, which would be taken for a broken connection."""


class BodyBudget:
    """The bytes of large bodies that a process may have in memory at once. One body alone may be larger."""

    def __init__(self, max_bytes: int, folder: Path) -> None:
        self.folder = folder
        self._max_bytes = max_bytes
        self._used = 0
        self._freed = threading.Condition()

    @contextmanager
    def hold(self) -> Iterator["BodyHold"]:
        """Large bodies that this thread fetches within the block count against the budget until it ends."""
        hold = BodyHold(self)
        token = _current_hold.set(hold)
        try:
            yield hold
        finally:
            _current_hold.reset(token)
            if hold.size:
                with self._freed:
                    self._used -= hold.size
                    self._freed.notify_all()

    def reserve(self, hold: "BodyHold", size: int) -> None:
        """Wait for room. One that already holds some does not wait, or two could wait for each other."""
        with self._freed:
            self._freed.wait_for(lambda: hold.size or not self._used or self._used + size <= self._max_bytes)
            self._used += size
            hold.size += size


@dataclass(slots=True, eq=False)
class BodyHold:
    budget: BodyBudget
    size: int = 0
    downloaded_at: float | None = None  # when a large body had all arrived, by time.monotonic


_current_hold = ContextVar[BodyHold | None]("body_hold", default=None)


class Spool:
    """One body as it arrives. Its file has no name, so nothing is left behind by a process that is killed."""

    def __init__(self) -> None:
        self.size = 0
        self._hold = _current_hold.get()
        # Outside a hold it would be read straight back, so it stays in memory.
        max_size, folder = (MAX_UNSPOOLED_BYTES, str(self._hold.budget.folder)) if self._hold else (0, None)
        self._file = SpooledTemporaryFile(max_size, dir=folder)  # noqa: SIM115 - closed by __exit__

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # closing tries once more to write to a full disk
            self._file.close()

    def write(self, piece: bytes) -> None:
        try:
            self.size += self._file.write(piece)
        except OSError as error:
            raise SpoolError(error) from error

    def read(self, max_bytes: int) -> bytes:
        """The body, once the budget has room for it."""
        size = min(self.size, max_bytes)
        if self._hold and size > MAX_UNSPOOLED_BYTES:
            self._hold.downloaded_at = time.monotonic()
            self._hold.budget.reserve(self._hold, size)
        try:
            self._file.seek(0)
            return self._file.read(size)
        except OSError as error:
            raise SpoolError(error) from error
