"""Readies a process that is about to fork workers."""

import ctypes
import gc
import os
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module

LATE_IMPORTS = ("scipy.sparse.linalg",)
# A page makes thousands of small objects and next to no cycles, for which Python would look after every 700.
OBJECTS_BETWEEN_COLLECTIONS = 20_000
NICENESS = 5
LARGE_BLOCK_BYTES = 2 * 2**20
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h


def prepare_to_fork(modules: Iterable[str] = LATE_IMPORTS) -> None:
    """What is loaded here is paid for once, shared by the workers, and never again searched for garbage."""
    from crawler.reading.reader import warm_up

    warm_up()
    for name in modules:
        import_module(name)
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    _return_large_blocks()


def _return_large_blocks() -> None:
    """Left to itself, glibc keeps freed blocks of up to 32 MB for each thread, which undoes the budget for bodies."""
    with suppress(AttributeError):  # other C libraries lack it
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES)
        mallopt(M_TRIM_THRESHOLD, 2 * LARGE_BLOCK_BYTES)


def give_way() -> None:
    """The site and the database come before this process and its children, whose threads wake very often."""
    os.nice(NICENESS)
    with suppress(AttributeError, OSError):  # only Linux has it
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
