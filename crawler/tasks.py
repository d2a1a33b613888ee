"""What django-q runs. Each task can run twice, or be killed at any point, with no harm done."""

import time

from django.conf import settings

from catalog.models import Topic
from crawler.control.slots import SHIFT_SECONDS, HeldSlot, queue_shifts, take_slot
from crawler.control.state import allowance
from crawler.engine.loop import CrawlLoop
from crawler.frontier.claims import has_work
from crawler.learning.refresh import catch_up
from crawler.upkeep.referrals import count_referrals

CATCH_UP_SECONDS = 40  # for each topic, each minute


class ClusterPlan:
    """All running topics, for about a minute, and only while the slot is ours."""

    seconds: float = SHIFT_SECONDS
    patience_seconds: float = SHIFT_SECONDS

    def __init__(self, slot: HeldSlot) -> None:
        self._slot = slot

    def topics(self) -> list[Topic]:
        return _running_topics() if self._slot.renew() else []

    def take_pages(self, wanted: int) -> int:
        return wanted

    def return_pages(self, unused: int) -> None:
        """There is no budget but each topic's own."""


def shift() -> None:
    if not (slot := _await_slot()):
        return
    try:
        keep_crawling()  # so that a successor is ready, should this process be killed
        CrawlLoop(ClusterPlan(slot)).run()
    finally:
        slot.release()
    keep_crawling()
    for topic in _running_topics():
        count_referrals(topic)


def keep_crawling() -> None:
    """Queue shifts if there is work. Each shift ends so, and a schedule does it for those that died."""
    if any(has_work(topic, SHIFT_SECONDS) and not allowance(topic)[1] for topic in _running_topics()):
        queue_shifts()


def keep_up() -> None:
    """Follow new decisions and keywords, and retrain on them."""
    for topic in Topic.objects.all():
        catch_up(topic, CATCH_UP_SECONDS)
        count_referrals(topic)


def _await_slot() -> HeldSlot | None:
    """If dead shifts hold them all, one comes free within a lease."""
    deadline = time.monotonic() + settings.KB_LEASE_SECONDS
    while not (slot := take_slot()) and time.monotonic() < deadline:
        time.sleep(1)
    return slot


def _running_topics() -> list[Topic]:
    return list(Topic.objects.filter(crawl__running=True))
