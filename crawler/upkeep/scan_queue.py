"""Which scans wait for OCR, and which of them is next."""

import time
from collections.abc import Iterable
from datetime import datetime

from django.db.models import Q, QuerySet

from canon.url_causes import UrlCause
from catalog.db.chunks import id_chunks
from catalog.models import Topic
from crawler.frontier import leased_queue
from crawler.frontier.locking import locked
from crawler.models import Url, WaitingScan
from crawler.reading import tesseract

WAITS_FOR_OCR = "The PDF has no text that can be copied, so it waits to be read by OCR."
LEASE_SECONDS = 20 * 60  # longer than fetching, OCR and Tika may take together


def queue_scans(topic: Topic) -> None:
    """Take in the scans that any crawl has left, here or on another machine, if this one can read them."""
    if not tesseract.is_installed():
        return
    for ids in id_chunks(scans_of(topic).exclude(url__cause=UrlCause.AWAITING_OCR)):
        WaitingScan.objects.filter(pk__in=ids).exclude(url__cause=UrlCause.AWAITING_OCR).delete()
    left = topic.urls.filter(state=Url.State.UNREADABLE, cause=UrlCause.NO_TEXT)
    for ids in id_chunks(left):
        with locked(topic):
            WaitingScan.objects.bulk_create([WaitingScan(url_id=pk, due_at=0) for pk in ids], ignore_conflicts=True)
            left.filter(pk__in=ids).update(cause=UrlCause.AWAITING_OCR, reason=WAITS_FOR_OCR)


def queue_trial_scans(topic: Topic, since: datetime) -> int:
    """Have the scans that a trial met read in the background, and say how many they are."""
    queue_scans(topic)
    return scans_of(topic).filter(url__fetched_at__gte=since).update(is_from_trial=True)


def scans_of(topic: Topic) -> QuerySet[WaitingScan]:
    return WaitingScan.objects.filter(url__topic=topic)


def unpaused_scans() -> QuerySet[WaitingScan]:
    return WaitingScan.objects.filter(Q(url__topic__crawl__running=True) | Q(is_from_trial=True))


def next_scan(scans: QuerySet[WaitingScan]) -> WaitingScan | None:
    """The likeliest that is due. A topic whose review queue is full is passed over, as is a site that is left alone."""
    ready = scans.filter(url__cause=UrlCause.AWAITING_OCR, url__site__due_at__lte=time.time())
    ready = leased_queue.due(ready.exclude(url__topic__in=list(_full_topics())))
    return ready.select_related("url__topic", "url__site").order_by("-is_from_trial", "-url__priority", "pk").first()


def claim(scan: WaitingScan) -> bool:
    """The URL takes the lease too, so that whatever changes its state meanwhile has the result refused."""
    with locked(scan.url.topic):
        waiting = Url.objects.filter(pk=scan.pk, cause=UrlCause.AWAITING_OCR)
        return leased_queue.claim(scan, LEASE_SECONDS) and bool(waiting.update(lease=scan.lease))


def put_off(scan: WaitingScan, seconds: float, why: str) -> None:
    """Its site's other scans wait as long, since they would fare no better."""
    until = time.time() + seconds
    with locked(scan.url.topic):
        leased_queue.release(scan, until, failures=scan.failures)
        Url.objects.filter(pk=scan.pk, lease=scan.lease).update(lease=0, reason=f"{WAITS_FOR_OCR} {why}".strip())
        WaitingScan.objects.filter(url__site=scan.url.site_id, lease=0, due_at__lt=until).update(due_at=until)


def unread_scans(topic: Topic) -> str:
    """A sentence on the scans that OCR has yet to read, or "" if there are none."""
    unread = topic.urls.filter(state=Url.State.UNREADABLE, cause__in=(UrlCause.NO_TEXT, UrlCause.AWAITING_OCR))
    if not (count := unread.count()):
        return ""
    advice = "" if tesseract.installed_languages() else f" {tesseract.HOW_TO_INSTALL}"
    return f"Scans still to be read: {count:,}.{advice}"


def _full_topics() -> Iterable[int]:
    for topic in Topic.objects.all():
        if topic.max_queue is not None and topic.resources.queued().count() >= topic.max_queue:
            yield topic.pk
