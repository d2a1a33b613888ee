"""Politeness: a host name is asked by one holder at a time, and rests after each reply.

Taking a lease pushes the host's next-allowed time past the lease's end. So "may it be asked?" is one comparison, and
the host of a worker that died becomes ready by itself.
"""

import secrets
import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.conf import settings
from django.db import connection

from catalog.db.bulk import insert_rows
from crawler.fetching.client import MAX_REPLY_SECONDS
from crawler.models import Host

MAX_CRAWL_DELAY_SECONDS = 24 * 3600
VISIT_LEASE_SECONDS = MAX_REPLY_SECONDS + 5  # nothing renews a visit's lease, so it outlasts the longest reply


@dataclass(frozen=True, slots=True)
class Release:
    host_id: int
    lease: int
    ended_at: float | None  # when the reply ended, or None if the host was not asked after all
    pause: float = 0  # seconds that the host asked us to wait


def new_lease() -> int:
    return secrets.randbits(62) + 1


def host_ids(names: Collection[str]) -> dict[str, int]:
    """The id of each host, adding those that are new."""
    insert_rows(Host, ["name"], [(name,) for name in sorted(names)])
    return dict(Host.objects.filter(name__in=names).values_list("name", "pk"))


def take(ids: Collection[int], lease: int, until: float) -> set[int]:
    """Lease those of the hosts that are ready, and say which they are."""
    now = time.time()
    taken = _update(
        f"lease = %s, ready_at = %s + {_delay()}, timed_at = %s WHERE ready_at <= %s AND id IN ({_list(ids)})",
        [lease, until, now, now],
    )
    if taken == len(ids):
        return set(ids)
    return set(Host.objects.filter(pk__in=ids, lease=lease).values_list("pk", flat=True))


def renew(ids: Collection[int], leases: Collection[int], until: float) -> int:
    """Extend leases, and say how many were still ours."""
    ours = f"id IN ({_list(ids)}) AND lease IN ({_list(leases)})"
    return _update(f"ready_at = %s + {_delay()}, timed_at = %s WHERE {ours}", [until, time.time()])


def release(releases: Collection[Release]) -> None:
    """Give hosts back. One that has since been leased again is left alone, or goes by that later lease's release."""
    if not releases:
        return
    ours = {f"(id = {each.host_id:d} AND lease = {each.lease:d})": each for each in releases}
    ready_at = " ".join(
        f"WHEN {held} THEN " + ("0" if each.ended_at is None else f"{each.ended_at:f} + {_delay(at_least=each.pause)}")
        for held, each in ours.items()
    )
    timed_at = " ".join(f"WHEN {held} THEN {each.ended_at or 0:f}" for held, each in ours.items())
    # The lease is cleared last, since MySQL lets each assignment see those before it.
    _update(f"ready_at = CASE {ready_at} END, timed_at = CASE {timed_at} END, lease = 0 WHERE {' OR '.join(ours)}", [])


def seconds_to_wait(host_id: int) -> float:
    """Until the host is ready, as far as can be told: a lease may be given back at any moment."""
    host = Host.objects.get(pk=host_id)
    return 0 if host.lease else host.ready_at - time.time()


def set_crawl_delay(name: str, seconds: float) -> None:
    Host.objects.filter(name=name).update(crawl_delay=min(seconds, MAX_CRAWL_DELAY_SECONDS))


def _delay(at_least: float = 0) -> str:
    greatest = "MAX" if connection.vendor == "sqlite" else "GREATEST"
    return f"{greatest}(crawl_delay, {max(settings.KB_CRAWL_DELAY, at_least):f})"


def _list(numbers: Iterable[int]) -> str:
    return ", ".join(f"{number:d}" for number in numbers)


def _update(clauses: str, values: list[float]) -> int:
    """These run for every page, so they are plain SQL. Nothing but numbers is ever written into it."""
    with connection.cursor() as cursor:
        cursor.execute(f"UPDATE crawler_host SET {clauses}", values)
        return int(cursor.rowcount)
