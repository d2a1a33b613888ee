"""What link checks and revisits share: requesting what is due, a host at a time."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import TypeVar

from django.db import connection

from canon.urls import host_of
from crawler.fetching.client import Response
from crawler.frontier import leased_queue
from crawler.frontier.polite_fetch import Busy
from crawler.models.upkeep import MAX_VALIDATOR_CHARS, Recheck

HOUR, DAY = 3600, 24 * 3600
GIVE_UP_SECONDS = 30 * DAY  # until an address that kills workers is tried again
PATIENCE_SECONDS = 15  # for a host's turn
THREADS = 8

A = TypeVar("A", bound=Recheck)
T = TypeVar("T")

log = logging.getLogger(__name__)


def ask_each(appointments: Iterable[A], ask: Callable[[A], T], seconds: float) -> list[tuple[A, T]]:
    """The answers, for as many as could be begun in the time. A host that is busy is left for another round."""
    deadline = time.monotonic() + seconds
    by_host: dict[str, list[A]] = defaultdict(list)
    for item in appointments:
        by_host[host_of(item.address)].append(item)
    answers = []

    def ask_host(waiting: list[A]) -> None:
        for item in waiting:
            if time.monotonic() > deadline:
                break
            try:
                with leased_queue.attempt(item):
                    if leased_queue.is_fatal(item):
                        leased_queue.release(item, time.time() + GIVE_UP_SECONDS, reason=leased_queue.GIVEN_UP)
                    else:
                        answers.append((item, ask(item)))
            except Busy:
                break
            except Exception:  # one page that trips a parser must not cost the round
                log.exception("A fault in checking %s", item.address)

    side_by_side(ask_host, by_host.values())
    return answers


def side_by_side(work: Callable[[T], None], shares: Iterable[T]) -> None:
    def in_thread(share: T) -> None:
        with closing(connection):
            work(share)

    with ThreadPoolExecutor(THREADS, thread_name_prefix="upkeep") as threads:
        list(threads.map(in_thread, shares))


def conditions(appointment: Recheck) -> dict[str, str]:
    """The headers that let a server answer "not modified"."""
    headers = {"If-None-Match": appointment.etag, "If-Modified-Since": appointment.last_modified}
    return {name: value for name, value in headers.items() if value}


def validators(reply: Response) -> tuple[str, str]:
    """A reply's ETag and Last-Modified."""
    etag, modified = (reply.header_lines(name)[0].strip() for name in ("ETag", "Last-Modified"))
    return etag if len(etag) <= MAX_VALIDATOR_CHARS else "", modified if len(modified) <= MAX_VALIDATOR_CHARS else ""
