"""What django-q runs. The database stores these functions' paths, so they stay here when the work behind them moves.

Each can run twice, or be killed at any point, with no harm done.
"""

import time
from contextlib import suppress
from functools import partial

from django.conf import settings

from catalog.db.each_topic import for_each_topic
from catalog.models import Topic
from catalog.search.semantic import embedding
from catalog.visits.storing import forget_single_queries
from crawler import jobs
from crawler.control.slots import SHIFT_SECONDS, HeldSlot, note_if_idle, queue_shifts, take_slot
from crawler.control.state import allowance
from crawler.discovery.imported import reread_discarded
from crawler.discovery.openalex_fallback import queue_blocked_articles
from crawler.discovery.queries import run_due
from crawler.discovery.sources.checks import check_sources
from crawler.drafting.rounds import draft_likeliest
from crawler.engine.loop import CrawlLoop
from crawler.frontier.awaiting_browser import retry_with_browser
from crawler.frontier.claims import has_work
from crawler.learning.refresh import catch_up
from crawler.services import mail
from crawler.upkeep import geocode, link_checks, retention, scans
from crawler.upkeep.referrals import count_referrals
from crawler.upkeep.revisits import choose_hubs, revisit_hubs
from crawler.webcams import checks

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
        with suppress(Exception):  # the schedule runs it too, and reports any fault
            keep_crawling()  # so that a successor is ready, should this process be killed
        CrawlLoop(ClusterPlan(slot)).run()
    finally:
        slot.release()
    keep_crawling()
    for_each_topic(_running_topics(), count_referrals)


def keep_crawling() -> None:
    """Queue shifts if there is work. Each shift ends so, and a schedule does it for those that died."""
    for_each_topic(_running_topics(), retry_with_browser, _queue_shifts_for)
    note_if_idle()


def _queue_shifts_for(topic: Topic) -> None:
    if has_work(topic, SHIFT_SECONDS) and not allowance(topic)[1]:
        queue_shifts()


def keep_up() -> None:
    """Follow new decisions and keywords, and retrain on them."""
    for_each_topic(Topic.objects.all(), partial(catch_up, seconds=CATCH_UP_SECONDS, paced=True), count_referrals)


def reread_imports() -> None:
    for_each_topic(_running_topics(), reread_discarded)


def search_again() -> None:
    for_each_topic(_running_topics(), run_due, queue_blocked_articles)


def find_fresh() -> None:
    for_each_topic(_running_topics(), revisit_hubs)


def watch_sources() -> None:
    for_each_topic(_running_topics(), check_sources)


def tidy() -> None:
    retention.trim_logs()
    retention.trim_tombstones()
    forget_single_queries()
    trims = retention.trim_texts, retention.trim_decided, retention.trim_frontier
    for_each_topic(Topic.objects.all(), *trims, choose_hubs)


def check_cameras() -> None:
    checks.check_cameras()


def check_links() -> None:
    link_checks.check_links()


def read_scans() -> None:
    scans.read_in_background()


def draft_finds() -> None:
    draft_likeliest()


def place_resources() -> None:
    geocode.place_resources()


def keep_embedding() -> None:
    embedding.keep_embedding()


def send_due_mail() -> None:
    mail.send_due()


def tend_jobs() -> None:
    jobs.tend()


def _await_slot() -> HeldSlot | None:
    """If dead shifts hold them all, one comes free within a lease."""
    deadline = time.monotonic() + settings.KB_LEASE_SECONDS
    while not (slot := take_slot()) and time.monotonic() < deadline:
        time.sleep(1)
    return slot


def _running_topics() -> list[Topic]:
    return list(Topic.objects.filter(crawl__running=True))
