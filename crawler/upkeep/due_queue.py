"""What link checks and revisits share: taking what is due, and asking for it a host at a time."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import TypeVar

from django.db import connection
from django.db.models import QuerySet

from canon.urls import host_of
from crawler.fetching.client import Response
from crawler.frontier.hosts import new_lease
from crawler.frontier.polite_fetch import Busy
from crawler.models.upkeep import MAX_VALIDATOR_CHARS, Appointment

HOUR, DAY = 3600, 24 * 3600
LEASE_SECONDS = 15 * 60
PATIENCE_SECONDS = 15  # for a host's turn
THREADS = 8

A = TypeVar("A", bound=Appointment)
T = TypeVar("T")

log = logging.getLogger(__name__)


def take_due(appointments: QuerySet[A], most: int) -> list[A]:
    """The longest overdue. What a round leaves undone comes due again behind the rest, so no site starves another."""
    now, lease = time.time(), new_lease()
    ids = list(appointments.filter(due_at__lte=now).order_by("due_at").values_list("pk", flat=True)[:most])
    appointments.model._default_manager.filter(pk__in=ids, due_at__lte=now).update(
        due_at=now + LEASE_SECONDS, lease=lease
    )
    return list(appointments.filter(pk__in=ids, lease=lease))


def ask_each(appointments: Iterable[A], ask: Callable[[A], T], seconds: float) -> list[tuple[A, T]]:
    """The answers, for as many as could be begun in the time. A host that is busy is left for another round."""
    deadline = time.monotonic() + seconds
    by_host: dict[str, list[A]] = defaultdict(list)
    for appointment in appointments:
        by_host[host_of(appointment.address)].append(appointment)
    answers = []

    def ask_host(waiting: list[A]) -> None:
        for appointment in waiting:
            if time.monotonic() > deadline:
                break
            try:
                answers.append((appointment, ask(appointment)))
            except Busy:
                break
            except Exception:  # one page that trips a parser must not cost the round
                log.exception("A fault in checking %s", appointment.address)

    side_by_side(ask_host, by_host.values())
    return answers


def side_by_side(work: Callable[[T], None], shares: Iterable[T]) -> None:
    def in_thread(share: T) -> None:
        with closing(connection):
            work(share)

    with ThreadPoolExecutor(THREADS, thread_name_prefix="upkeep") as threads:
        list(threads.map(in_thread, shares))


def conditions(appointment: Appointment) -> dict[str, str]:
    """The headers that let a server answer "not modified"."""
    headers = {"If-None-Match": appointment.etag, "If-Modified-Since": appointment.last_modified}
    return {name: value for name, value in headers.items() if value}


def validators(reply: Response) -> tuple[str, str]:
    """A reply's ETag and Last-Modified."""
    etag, modified = (reply.header_lines(name)[0].strip() for name in ("ETag", "Last-Modified"))
    return etag if len(etag) <= MAX_VALIDATOR_CHARS else "", modified if len(modified) <= MAX_VALIDATOR_CHARS else ""
