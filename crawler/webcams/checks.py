"""The scheduled checks of approved cameras, which go on while a crawl is paused."""

import time
from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from catalog.db.chunks import chunks, id_chunks
from catalog.db.each_topic import for_each_topic
from catalog.models import Camera, Resource, Topic
from crawler.frontier.locking import crawl_of, locked
from crawler.models import Watch
from crawler.pipeline.context import TopicContext
from crawler.pipeline.webcams import probe_schedule
from crawler.pipeline.webcams.save_cameras import WATCHED_KINDS, watch_cameras
from crawler.webcams.probe_runner import POLL_SECONDS, ProbeRunner

CHECK_SECONDS = 40  # of each minute
MAX_CHECKS_AT_ONCE = 500
CAMERAS_PER_TRANSACTION = 10
FORGET_AFTER = timedelta(days=30)


def check_cameras(seconds: float = CHECK_SECONDS) -> None:
    """This also takes the later probes of a running crawl that has no page left to keep its shifts going."""
    topics = [topic for topic in Topic.objects.all() if topic.shows_cameras]
    for_each_topic(
        topics, _call_for_checks, _watch_edited, _forget_unused, lambda topic: _run_probes(topic, seconds / len(topics))
    )


def _call_for_checks(topic: Topic) -> None:
    """Streams that are not on the web, such as RTSP, are never contacted."""
    unchecked = Q(checked_at=None) | Q(checked_at__lt=timezone.now() - timedelta(hours=settings.KB_CAMERA_CHECK_HOURS))
    called = Watch.objects.filter(topic=topic, due_at__isnull=False).values("key")
    cameras = Camera.objects.filter(unchecked, resource__topic=topic, resource__status=Resource.Status.APPROVED)
    cameras = cameras.filter(url__startswith="http").exclude(key__in=called).order_by("checked_at")
    for chunk in chunks(
        cameras.values_list("url", "kind", "resource__url")[:MAX_CHECKS_AT_ONCE], CAMERAS_PER_TRANSACTION
    ):
        with locked(topic):
            ids = [target.pk for url, kind, page in chunk for target in probe_schedule.watch(topic, {url: kind}, page)]
            Watch.objects.filter(pk__in=ids, due_at=None).update(due_at=time.time())


def _watch_edited(topic: Topic) -> None:
    """A camera that a person has added or put back gets its picture before it is approved."""
    unchecked = Camera.objects.filter(checked_at=None, kind__in=WATCHED_KINDS, resource__topic=topic)
    waiting = unchecked.filter(resource__status=Resource.Status.PENDING, resource__version__gt=1)
    for camera in waiting.select_related("resource")[:MAX_CHECKS_AT_ONCE]:
        with locked(topic):
            watch_cameras(topic, camera.resource, [camera], camera.resource.url)


def _forget_unused(topic: Topic) -> None:
    unused = Watch.objects.filter(topic=topic, due_at=None, pages=None, tried_at__lt=timezone.now() - FORGET_AFTER)
    for ids in id_chunks(unused):
        with locked(topic):
            unused.filter(pk__in=ids).delete()


def _run_probes(topic: Topic, seconds: float) -> None:
    deadline, serving = time.monotonic() + seconds, [TopicContext(topic)]
    with ProbeRunner(approved_only=not crawl_of(topic).running) as runner:
        while runner.is_busy or (time.monotonic() < deadline and runner.expects_work(serving, 0)):
            runner.tend(serving if time.monotonic() < deadline else [])
            time.sleep(POLL_SECONDS / 2)
