"""Keeps shifts coming while there is work, and keeps them from multiplying."""

import os
import socket
import time
from dataclasses import dataclass

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django_q.brokers import get_broker
from django_q.tasks import async_task

from crawler.frontier.hosts import new_lease
from crawler.models import Slot

CLUSTER = "shifts"
SHIFT_SECONDS = 60


@dataclass(frozen=True, slots=True)
class HeldSlot:
    number: int
    lease: int

    def renew(self) -> bool:
        """False if it has passed to another."""
        return bool(self._row().update(leased_until=time.time() + settings.KB_LEASE_SECONDS, seen_at=timezone.now()))

    def release(self) -> None:
        self._row().update(lease=0, leased_until=0, seen_at=timezone.now())

    def _row(self) -> QuerySet[Slot]:
        return Slot.objects.filter(number=self.number, lease=self.lease)


def take_slot() -> HeldSlot | None:
    numbers = range(1, settings.KB_CRAWL_SLOTS + 1)
    Slot.objects.bulk_create([Slot(number=number) for number in numbers], ignore_conflicts=True)
    lease, worker = new_lease(), f"{socket.gethostname()}, process {os.getpid()}"
    for number in numbers:
        until = time.time() + settings.KB_LEASE_SECONDS
        free = Slot.objects.filter(number=number, leased_until__lt=time.time())
        if free.update(lease=lease, leased_until=until, worker=worker, seen_at=timezone.now()):
            return HeldSlot(number, lease)
    return None


def queue_shifts() -> None:
    """Queue a shift for each slot that is neither held nor already has one on its way."""
    broker = get_broker(CLUSTER)
    held = Slot.objects.filter(leased_until__gte=time.time()).count()
    for _ in range(settings.KB_CRAWL_SLOTS - held - broker.queue_size()):
        async_task("crawler.tasks.shift", cluster=CLUSTER, broker=broker, save=False, ack_failure=True)


def note_if_idle() -> None:
    """Leave a sign of life when no shift is needed, so that new work after a quiet spell does not look like a stall."""
    if not get_broker(CLUSTER).queue_size() and not Slot.objects.filter(number=1).update(seen_at=timezone.now()):
        Slot.objects.bulk_create([Slot(number=1, seen_at=timezone.now())], ignore_conflicts=True)
