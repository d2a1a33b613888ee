"""Has glibc's allocator give back the memory that a process no longer uses. With another C library, nothing happens."""

import ctypes
from contextlib import suppress

LARGE_BLOCK_BYTES = 2 * 2**20
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h


def use_one_heap() -> None:
    """Before any thread starts. Otherwise each gets a heap of its own, which stays as large as it ever was."""
    _call("mallopt", M_ARENA_MAX, 1)


def return_large_blocks() -> None:
    """From now on. Left to itself, glibc keeps freed blocks of up to 32 MB."""
    _call("mallopt", M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES)
    _call("mallopt", M_TRIM_THRESHOLD, 2 * LARGE_BLOCK_BYTES)


def return_free_memory() -> None:
    """Also what lies between blocks that are in use."""
    _call("malloc_trim", 0)


def _call(name: str, *arguments: int) -> None:
    with suppress(AttributeError):
        getattr(ctypes.CDLL(None), name)(*arguments)
