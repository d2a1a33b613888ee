"""Probes cameras in threads beside other work, and judges their pages again in the caller's thread."""

import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Self

from django.db import connection
from django.db.models import Q, QuerySet

from catalog.models import Camera, Resource, Topic
from crawler.frontier import hosts, leased_queue
from crawler.frontier.polite_fetch import Busy
from crawler.judging.assessment import DetectedCamera
from crawler.models import HeldPage, Watch
from crawler.pipeline.context import TopicContext, new_camera_fetcher, new_reader
from crawler.pipeline.webcams import probe_schedule
from crawler.pipeline.webcams.probe_schedule import ProbeResult
from crawler.upkeep.connectivity import Reach
from crawler.webcams.moved_cameras import MovedCameraFinder
from crawler.webcams.probe import CameraProber
from crawler.webcams.rejudge import rejudge

MAX_THREADS = 8
MAX_PAGES_AT_ONCE = 8
POLL_SECONDS = 0.1

log = logging.getLogger(__name__)


class _RunningProbe(NamedTuple):
    topic: Topic
    target: Watch


class ProbeRunner:
    """Call `tend` often, and until `is_busy` is false. It does nothing for topics of other kinds."""

    def __init__(self, *, approved_only: bool = False) -> None:
        self._approved_only = approved_only
        self._fetcher = new_camera_fetcher()
        self._reader = new_reader()
        self._moved = MovedCameraFinder(self._reader)
        self._threads = ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="probe")
        self._probes: dict[Future[ProbeResult | None], _RunningProbe] = {}
        self._vouched: dict[Reach, tuple[bool, float]] = {}
        self._next_poll = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._fetcher.close()
        self._reader.close()

    @property
    def is_busy(self) -> bool:
        return bool(self._probes)

    def tend(self, topics: Sequence[TopicContext]) -> None:
        """Store the probes that have ended, and begin what is due for these topics."""
        for future in [future for future in self._probes if future.done()]:
            topic, target = self._probes[future]
            if report := future.result():
                probe_schedule.record(topic, target, report)
            else:
                wait = hosts.seconds_to_wait(hosts.host_ids([target.host])[target.host])
                probe_schedule.postpone(target, max(wait, probe_schedule.BUSY_SECONDS))
            del self._probes[future]
        if time.monotonic() < self._next_poll:
            return
        for loaded in filter(_has_cameras, topics):
            self._begin_probes(loaded)
            for page in leased_queue.due(HeldPage.objects.filter(topic=loaded.topic))[:MAX_PAGES_AT_ONCE]:
                if leased_queue.claim(page):
                    rejudge(loaded, page, self._reader)
        self._next_poll = time.monotonic() + POLL_SECONDS

    def expects_work(self, topics: Sequence[TopicContext], within_seconds: float) -> bool:
        """Whether any work is due so soon. One in a worker's hands may lead to more, if there is time to wait."""
        soon = Q(due_at__lte=time.time() + within_seconds)
        if within_seconds:
            soon |= Q(due_at__isnull=False, claims__gt=0)
        return any(
            self._targets(loaded.topic).filter(soon).exists()
            or HeldPage.objects.filter(soon, topic=loaded.topic).exists()
            for loaded in filter(_has_cameras, topics)
        )

    def _targets(self, topic: Topic) -> QuerySet[Watch]:
        rows = Watch.objects.filter(topic=topic).defer("thumbnail")
        is_edited = Q(resource__status=Resource.Status.PENDING, resource__version__gt=1)
        approved = Camera.objects.filter(
            Q(resource__status=Resource.Status.APPROVED) | is_edited, resource__topic=topic
        )
        return rows.filter(key__in=approved.values("key")) if self._approved_only else rows

    def _begin_probes(self, loaded: TopicContext) -> None:
        """One at a time for each host, so that a slow one cannot take every thread."""
        while len(self._probes) < MAX_THREADS:
            busy = [probe.target.host for probe in self._probes.values()]
            if not (target := leased_queue.due(self._targets(loaded.topic)).exclude(host__in=busy).first()):
                return
            if leased_queue.claim(target):
                prober = CameraProber(self._fetcher, loaded.exclusions, self._vouched)
                future = self._threads.submit(_probe, prober, target, partial(self._moved.successor, loaded))
                self._probes[future] = _RunningProbe(loaded.topic, target)


def _has_cameras(loaded: TopicContext) -> bool:
    return loaded.topic.shows_cameras


def _probe(
    prober: CameraProber, target: Watch, successor_of: Callable[[Watch], DetectedCamera | None]
) -> ProbeResult | None:
    """None if the host is busy."""
    if leased_queue.is_fatal(target):
        return ProbeResult(reason=leased_queue.GIVEN_UP)
    try:
        report = prober.look(target)
        if probe_schedule.has_stopped(target, report) and (successor := successor_of(target)):
            moved = prober.look(Watch(url=successor.url, kind=successor.kind, referer=target.referer))
            return report if moved.failed else replace(moved, moved_to=successor)
        return report
    except Busy:
        return None
    except Exception as error:  # a fault costs one probe, not the crawl
        log.exception("A fault in probing %s", target.url)
        return ProbeResult(
            reason=f"It met a fault in the program ({type(error).__name__}), which was logged.", may_pass=True
        )
    finally:
        connection.close()
