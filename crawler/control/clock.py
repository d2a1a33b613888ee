"""Mends what a fast clock left behind once it is corrected. Otherwise nothing would run until it had caught up.

A host's wait is kept whole, since it may be a Retry-After or a Crawl-delay. Every request needs its host's turn, so our
own waits can simply end.
"""

import logging
import time
from datetime import timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.db import connection
from django.db.models import F, QuerySet
from django.utils import timezone
from django_q.models import OrmQ, Schedule

from catalog.db.chunks import id_chunks
from catalog.models import Camera, Resource
from catalog.moderation.assignments import CLAIM_TIME
from crawler import models
from crawler.frontier.robots import FRESH_SECONDS

TOLERANCE_SECONDS = 60  # a smaller error costs no more than that wait
LONGEST_ITEM_LEASE_SECONDS = 20 * 60

log = logging.getLogger(__name__)


class ClockRepair(NamedTuple):
    rows: QuerySet[Any]
    changes: dict[str, Any]


def has_future_times() -> bool:
    """Whether the database tells of things that were done at a time which has not yet come."""
    return any(repair.rows.exists() for repair in _signs())


def mend_future_times() -> None:
    """Cheap when there are none. The signs go last, so that the next call finishes one that was cut short."""
    if not has_future_times() or _is_slow():
        return
    log.warning("Stored times lie in the future, so a clock is or was fast. They are being brought back.")
    for rows, changes in [*_consequences(), *_signs()]:
        for ids in id_chunks(rows):
            rows.filter(pk__in=ids).update(**changes)


def _signs() -> list[ClockRepair]:
    """What no correct clock could have written."""
    now, seconds = timezone.now(), time.time()
    soon, lease_end = now + timedelta(seconds=TOLERANCE_SECONDS), seconds + settings.KB_LEASE_SECONDS
    longest_task = timedelta(seconds=int(str(settings.Q_CLUSTER["retry"])))
    routines = Schedule.objects.filter(schedule_type=Schedule.MINUTES, func__startswith="crawler.")
    late = [
        each.pk for each in routines if each.next_run and each.next_run > soon + timedelta(minutes=each.minutes or 1)
    ]
    hosts = models.Host.objects.filter(timed_at__gt=soon.timestamp())
    return [
        ClockRepair(routines.filter(pk__in=late), {"next_run": now}),
        ClockRepair(OrmQ.objects.filter(lock__gt=soon + longest_task), {"lock": now}),
        ClockRepair(models.Slot.objects.filter(seen_at__gt=soon), {"seen_at": now, "leased_until": lease_end}),
        ClockRepair(models.Job.objects.filter(seen_at__gt=soon), {"seen_at": now}),
        ClockRepair(models.Crawl.objects.filter(started_at__gt=soon), {"started_at": now}),
        ClockRepair(models.Crawl.objects.filter(last_page_at__gt=soon), {"last_page_at": now}),
        ClockRepair(models.Heartbeat.objects.filter(seen_at__gt=soon), {"seen_at": now - timedelta(days=1)}),
        # A harvest from a time in the future would pass over what is published until then.
        ClockRepair(models.WatchedSource.objects.filter(harvested_to__gt=soon), {"harvested_to": None}),
        # MySQL assigns from left to right, so ready_at must come first.
        ClockRepair(hosts, {"ready_at": F("ready_at") - F("timed_at") + seconds, "timed_at": seconds}),
    ]


def _consequences() -> list[ClockRepair]:
    """These take longer to find, or prove nothing by themselves."""
    now, seconds = timezone.now(), time.time()
    soon, lease_end = now + timedelta(seconds=TOLERANCE_SECONDS), seconds + settings.KB_LEASE_SECONDS
    horizon, due_now = soon.timestamp(), {"due_at": seconds}
    urls = models.Url.objects.filter(due_at__gt=lease_end + TOLERANCE_SECONDS)
    claimed = Resource.objects.filter(claimed_by__isnull=False, claimed_until__gt=soon + CLAIM_TIME)
    repairs = [
        ClockRepair(urls.filter(state=models.Url.State.FETCHING), {"due_at": lease_end}),
        ClockRepair(urls.filter(state=models.Url.State.LATER, fetched_at__gt=soon), due_now),
        ClockRepair(models.Site.objects.filter(host__timed_at__gt=horizon, due_at__gt=horizon), due_now),
        ClockRepair(models.Robots.objects.filter(expires_at__gt=horizon + FRESH_SECONDS), {"expires_at": 0}),
        ClockRepair(models.Crawl.objects.filter(referrals_counted_to__gt=soon), {"referrals_counted_to": now}),
        ClockRepair(Camera.objects.filter(checked_at__gt=soon), {"checked_at": now}),
        ClockRepair(claimed, {"claimed_until": now + CLAIM_TIME}),
    ]
    for checks in (models.LinkCheck.objects.all(), models.Revisit.objects.all(), models.WatchedSource.objects.all()):
        repairs.append(ClockRepair(checks.filter(lease=0, checked_at__gt=soon, due_at__gt=horizon), due_now))
        repairs.append(_shortened_leases(checks))
    for queue in (models.Watch, models.HeldPage, models.WaitingScan, models.DraftingTurn):
        repairs.append(ClockRepair(queue.objects.filter(lease=0, due_at__gt=horizon), due_now))
        repairs.append(_shortened_leases(queue.objects.all()))
    return repairs


def _shortened_leases(items: QuerySet[Any]) -> ClockRepair:
    latest = time.time() + LONGEST_ITEM_LEASE_SECONDS
    return ClockRepair(items.exclude(lease=0).filter(due_at__gt=latest), {"due_at": latest})


def _is_slow() -> bool:
    """A machine that is behind the database's server must not cut the other machines' waits short."""
    if connection.vendor != "mysql":
        return False
    with connection.cursor() as cursor:
        cursor.execute("SELECT UNIX_TIMESTAMP()")
        return bool(cursor.fetchone()[0] > time.time() + TOLERANCE_SECONDS)
