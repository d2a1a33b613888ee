"""Each cluster says through the database that it lives, so that any machine can tell."""

import logging
import math
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import uuid4

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from catalog.db.errors import NewerDatabase
from crawler.control.clock import mend_future_times
from crawler.control.slots import CLUSTER as SHIFTS
from crawler.models import Heartbeat

CLUSTERS = (str(settings.Q_CLUSTER["name"]), SHIFTS)
BEAT_SECONDS = 15
SILENCE = timedelta(seconds=75)  # after this, a cluster is taken for dead

log = logging.getLogger(__name__)


class HeartbeatWriter:
    def __init__(self, cluster: str) -> None:
        self._row = Heartbeat(uuid4(), cluster, socket.gethostname())
        self._beaten_at = -math.inf

    def beat(self) -> None:
        """Call it as often as you like. It also mends a fast clock's times, since no schedule would run to do so."""
        if time.monotonic() >= self._beaten_at + BEAT_SECONDS:
            self._beaten_at, self._row.seen_at = time.monotonic(), timezone.now()
            with _come_what_may():
                self._row.save()
                mend_future_times()
                Heartbeat.objects.filter(seen_at__lt=timezone.now() - timedelta(days=1)).delete()

    def stop(self) -> None:
        with _come_what_may():
            Heartbeat.objects.filter(pk=self._row.pk).delete()


def machines(cluster: str) -> list[str]:
    """Those on which it is running."""
    now = timezone.now()  # a sign of life from the future was left by a fast clock, and proves nothing
    alive = Heartbeat.objects.filter(cluster=cluster, seen_at__range=(now - SILENCE, now + SILENCE))
    return sorted(set(alive.values_list("machine", flat=True)))


@contextmanager
def _come_what_may() -> Iterator[None]:
    try:
        yield
    except NewerDatabase:
        pass  # the cluster is about to end, and says why
    except Error:
        log.warning("No heartbeat could be stored", exc_info=True)
        connection.close()
