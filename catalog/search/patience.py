"""How long a search may wait for its index. A command or a program waits for all of it; a web request does not."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from threading import Semaphore


class IndexNotReady(Exception):
    def __init__(self) -> None:
        super().__init__("The search index is being built. Try again in a minute.")


@dataclass(slots=True)
class Patience:
    resources: int  # it waits only if no more than this many are left to index
    seconds: float
    waiting_room: Semaphore  # and only if there is a place here
    needs_all: bool = False  # a refusal is better than an answer that lacks some changes
    backlog: int = 0  # how many changes its answer had to go without


patience: ContextVar[Patience | None] = ContextVar("patience", default=None)


@contextmanager
def seat_in(waiting_room: Semaphore) -> Iterator[bool]:
    """Whether a seat was free. It is held until the block ends."""
    has_seat = waiting_room.acquire(blocking=False)
    try:
        yield has_seat
    finally:
        if has_seat:
            waiting_room.release()
