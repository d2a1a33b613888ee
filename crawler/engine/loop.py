"""A stretch of crawling by one process: claim, fetch, examine, store, and round again."""

import logging
import math
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Protocol

from django.conf import settings
from django.db import DataError, IntegrityError, InterfaceError, OperationalError, connection

from catalog.db.each_topic import TopicFaults
from catalog.db.errors import database_fault
from catalog.models import Topic
from crawler.control.described import cannot_judge
from crawler.control.state import allowance
from crawler.fetching.client import MAX_REPLY_SECONDS
from crawler.frontier import claims
from crawler.frontier.awaiting_browser import retry_with_browser
from crawler.frontier.claims import Claim, ClaimLimits
from crawler.frontier.enqueue import MAX_OFFERS
from crawler.frontier.robots import RobotsCache
from crawler.frontier.selection import UrlSelection
from crawler.frontier.states import wake
from crawler.learning.links import learn_links
from crawler.models import Crawl
from crawler.pipeline.archive import report_archive
from crawler.pipeline.context import TopicContext
from crawler.pipeline.results import ClaimResult
from crawler.pipeline.site_records.rechoosing import rechoose
from crawler.pipeline.store import store
from crawler.pipeline.worker import MAX_STALLED, MAX_WINDOW, Worker, fault
from crawler.webcams.probe_runner import ProbeRunner

# Pages claimed and not yet stored. Each is chosen without knowing what the others hold, so more blunt the focus.
MIN_WINDOW = 8
MAX_BATCH = 16
PAGES_PER_WINDOW = 64  # the further a crawl has got, the less one page changes its order, so batches may grow
LINGER_SECONDS = 0.004  # for one more reply, before a batch is stored without it
POLL_SECONDS = 0.05
TEND_SECONDS = 1
RECHOOSE_SECONDS = 10  # so that a site's profile is loaded once for several of its new finds
SLOW_SECONDS = 3
MAX_SLOW_SITES = 32  # in hand at once
MAX_OVERTIME_SECONDS = 120
STORE_FAULTS = (DataError, IntegrityError, UnicodeError, MemoryError)  # that one page may cause
DATABASE_RETRY_SECONDS = (0.1, 0.5, 1, 2, 4, 8)

log = logging.getLogger(__name__)


class CrawlPlan(Protocol):
    """What a shift is to do. A django-q task and the `crawl` command give different ones."""

    seconds: float
    patience_seconds: float  # it ends early when nothing is leased or due so soon

    def topics(self) -> Iterable[Topic]:
        """Asked every second. With none, the shift finishes what it holds and ends."""

    def take_pages(self, wanted: int) -> int:
        """How many of so many pages may be fetched."""

    def return_pages(self, unused: int) -> None: ...


class CrawlLoop:
    def __init__(self, orders: CrawlPlan, only: UrlSelection | None = None) -> None:
        self._orders, self._only = orders, only
        self._deadline = time.monotonic() + orders.seconds
        self._robots = RobotsCache()
        self._loaded: dict[int, TopicContext] = {}
        self._serving: list[TopicContext] = []
        self._held: dict[tuple[int, int], tuple[Claim, float]] = {}  # by URL and lease, with when it was claimed
        self._finished: list[ClaimResult] = []
        self._faults = TopicFaults(OperationalError, InterfaceError)  # a topic that meets one sits out the shift
        self._lookout = ProbeRunner()
        self._window = self._least_window = MIN_WINDOW
        self._pages = Counter[str]()  # stored, by topic
        self._tended_at = -math.inf
        self._rechosen_at = time.monotonic()

    def run(self) -> None:
        began = time.monotonic()
        with Worker() as worker, self._lookout:
            while _persist(lambda: self._round(worker)):
                pass
        for loaded in self._loaded.values():
            with self._faults.held(loaded.topic):
                report_archive(loaded.topic)
                rechoose(loaded)
        pages = ", ".join(f"{count:,} for {slug}" for slug, count in self._pages.items()) or "none"
        log.info("A shift ended after %.0f s. Pages: %s.", time.monotonic() - began, pages)
        self._faults.raise_first()

    def _round(self, worker: Worker) -> bool:
        """Whether there should be another."""
        self._tend()
        may_go_on = self._has_time() and self._claim(worker)
        self._lookout.tend(self._serving if may_go_on else ())
        if not self._held:
            if not (self._lookout.is_busy or (may_go_on and self._expects_work())):
                return False
            time.sleep(POLL_SECONDS)
            return True
        self._collect(worker)
        self._store(worker)
        return True

    def _tend(self) -> None:
        if time.monotonic() < self._tended_at + TEND_SECONDS:
            return
        serving = []
        for topic in self._orders.topics():
            if topic.pk in self._faults.topic_ids or cannot_judge(topic):
                continue
            with self._faults.held(topic):
                if topic.pk not in self._loaded or self._loaded[topic.pk].topic.revision != topic.revision:
                    self._loaded[topic.pk] = TopicContext(topic)
                    retry_with_browser(topic)
                wake(topic)
                serving.append(self._loaded[topic.pk])
        self._serving = serving
        ageing = [
            claim for claim, _ in self._held.values() if claim.until < time.time() + settings.KB_LEASE_SECONDS * 0.7
        ]
        for topic_id in {claim.url.topic_id for claim in ageing}:
            claims.renew(self._loaded[topic_id].topic, [claim for claim in ageing if claim.url.topic_id == topic_id])
        if time.monotonic() >= self._rechosen_at + RECHOOSE_SECONDS:
            for loaded in serving:
                with self._faults.held(loaded.topic):
                    rechoose(loaded, TEND_SECONDS / len(serving), is_final=False)
            self._rechosen_at = time.monotonic()
        self._tended_at = time.monotonic()

    def _has_time(self) -> bool:
        """A shift cannot end while a slow reply is coming, so it works on meanwhile, and ends when none is."""
        now = time.monotonic()
        if self._deadline < now < self._deadline + MAX_OVERTIME_SECONDS:
            return any(since < now - SLOW_SECONDS for _, since in self._held.values())
        return now <= self._deadline

    def _claim(self, worker: Worker) -> bool:
        """Fill the window, the topics taking turns to go first. False if the orders allow no more pages."""
        room = self._window - self._in_window(worker)
        if room <= 0:
            return True
        granted = unused = self._orders.take_pages(room)
        try:
            self._serving = self._serving[1:] + self._serving[:1]
            for position, loaded in enumerate(self._serving):
                share = min(math.ceil(unused / (len(self._serving) - position)), allowance(loaded.topic)[0])
                if not (share and loaded.is_ready) or loaded.topic.pk in self._faults.topic_ids:
                    continue
                with self._faults.held(loaded.topic):
                    for claim in claims.claim(loaded.topic, share, self._robots, self._limits(worker)):
                        unused -= 1
                        self._begin(worker, claim, loaded)
        finally:
            self._orders.return_pages(unused)
        return granted > 0

    def _in_window(self, worker: Worker) -> int:
        """A stalled request gives up its place, so that hosts that hang do not keep the others waiting."""
        return len(self._held) - min(worker.stalled_requests(), MAX_STALLED)

    def _limits(self, worker: Worker) -> ClaimLimits:
        """Any site but a quick one may stall. It needs room for that, and time to finish before the shift must."""
        overtime = time.monotonic() - self._deadline
        has_room = worker.stalled_requests() + self._window <= MAX_STALLED
        slow_sites = max(MAX_SLOW_SITES - sum(claim.is_slow for claim, _ in self._held.values()), 0)
        return ClaimLimits(
            slow_sites=slow_sites if overtime < 0 else 0,
            untried_sites=has_room and overtime < MAX_OVERTIME_SECONDS - MAX_REPLY_SECONDS,
            only=self._only,
        )

    def _begin(self, worker: Worker, claim: Claim, loaded: TopicContext) -> None:
        worker.begin(claim, loaded)
        self._held[claim.url.pk, claim.lease] = (claim, time.monotonic())

    def _expects_work(self) -> bool:
        topics = [loaded.topic for loaded in self._serving if not allowance(loaded.topic)[1]]
        seconds = self._orders.patience_seconds
        return any(claims.has_work(topic, seconds) for topic in topics) or self._lookout.expects_work(
            self._serving, seconds
        )

    def _collect(self, worker: Worker) -> None:
        """Examine what has arrived. Widen the window while this process only waits; narrow it when it falls behind."""
        in_window = self._in_window(worker)
        was_full = in_window >= self._window
        began, worked = time.monotonic(), time.thread_time()
        wait = POLL_SECONDS
        while not self._is_batch_full(in_window) and (outcome := worker.finish_next(wait)):
            self._finished.append(outcome)
            wait = LINGER_SECONDS
        if time.thread_time() - worked > (time.monotonic() - began) / 2 or len(self._finished) >= in_window:
            self._window = max(self._window - 1, self._least_window)
        elif was_full and not self._finished:
            self._window = min(self._window + 4, MAX_WINDOW)

    def _is_batch_full(self, in_window: int) -> bool:
        links = sum(len(outcome.result.links) for outcome in self._finished)
        return len(self._finished) >= min(MAX_BATCH, max(in_window, 1)) or links >= MAX_OFFERS

    def _store(self, worker: Worker) -> None:
        for topic_id in {outcome.claim.url.topic_id for outcome in self._finished}:
            loaded = self._loaded[topic_id]
            batch = [outcome for outcome in self._finished if outcome.claim.url.topic_id == topic_id]
            crawl = None
            with self._faults.held(loaded.topic):  # the batch is then fetched again once its leases have run out
                try:
                    crawl = self._store_and_claim(worker, loaded, batch)
                except STORE_FAULTS:
                    crawl = [_store_alone(loaded, outcome) for outcome in batch][-1]
            self._finished = [outcome for outcome in self._finished if outcome.claim.url.topic_id != topic_id]
            for outcome in batch:
                del self._held[outcome.claim.url.pk, outcome.claim.lease]
            if not crawl:
                continue
            self._orders.return_pages(sum(not outcome.is_page for outcome in batch))
            self._pages[loaded.topic.slug] += sum(outcome.is_page for outcome in batch)
            self._least_window = min(max(crawl.pages // PAGES_PER_WINDOW, MIN_WINDOW), MAX_BATCH)
            with self._faults.held(loaded.topic):
                learn_links(loaded, crawl, len(batch))

    def _store_and_claim(self, worker: Worker, loaded: TopicContext, batch: list[ClaimResult]) -> Crawl:
        """At full speed on one topic, claim in the same turn at its lock, not behind another worker's batch."""
        if not (self._serving == [loaded] and self._least_window == MAX_BATCH and self._has_time()):
            return store(loaded, batch)
        granted = unused = self._orders.take_pages(max(self._window - self._in_window(worker) + len(batch), 0))
        fresh: list[Claim] = []

        def claim() -> None:
            if most := min(granted, allowance(loaded.topic)[0]):
                fresh.extend(claims.claim(loaded.topic, most, self._robots, self._limits(worker)))

        try:
            crawl = store(loaded, batch, then=claim)
            unused -= len(fresh)
        finally:
            self._orders.return_pages(unused)
        for each in fresh:
            self._begin(worker, each, loaded)
        return crawl


def _store_alone(loaded: TopicContext, outcome: ClaimResult) -> Crawl:
    """So that a page that the database refuses costs only itself."""
    try:
        return store(loaded, [outcome])
    except STORE_FAULTS as error:
        return store(loaded, [replace(outcome, result=fault(outcome.claim, error))])


def _persist(step: Callable[[], bool]) -> bool:
    """Ride out a deadlock or a restart of the database. A round keeps what it has not stored, so it can be repeated."""
    for seconds in DATABASE_RETRY_SECONDS:
        try:
            return step()
        except (OperationalError, InterfaceError) as error:
            log.warning("Trying again in %g s. %s", seconds, database_fault(error))
            connection.close()
            time.sleep(seconds)
    return step()
