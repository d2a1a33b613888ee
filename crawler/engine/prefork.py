"""Readies a process that is about to fork workers."""

import gc
import os
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module

from canon.allocator import return_large_blocks, use_one_heap

LATE_IMPORTS = ("scipy.sparse.linalg",)
# A page makes thousands of small objects and next to no cycles, for which Python would look after every 700.
OBJECTS_BETWEEN_COLLECTIONS = 20_000
NICENESS = 10  # no higher, since parsers' time limits go by the clock and a busy site could starve them


def prepare_to_fork(modules: Iterable[str] = LATE_IMPORTS) -> None:
    """What is loaded here is paid for once, shared by the workers, and never again searched for garbage."""
    from crawler.reading.reader import warm_up

    warm_up()
    for name in modules:
        import_module(name)
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    use_one_heap()
    return_large_blocks()


def give_way() -> None:
    """The site and the database come before this process and its children, whose threads wake very often."""
    os.nice(max(NICENESS - os.nice(0), 0))  # it adds, and a service manager may have set some already
    with suppress(AttributeError, OSError):  # only Linux has it
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
