"""Readies a process that is about to fork crawling workers."""

import gc
from importlib import import_module

from crawler.reading.reader import warm_up

LATE_IMPORTS = ("scipy.sparse.linalg",)
# A page makes thousands of small objects and next to no cycles, for which Python would look after every 700.
OBJECTS_BETWEEN_COLLECTIONS = 20_000


def prepare_to_fork() -> None:
    """What is loaded here is paid for once, shared by the workers, and never again searched for garbage."""
    warm_up()
    for name in LATE_IMPORTS:
        import_module(name)
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
