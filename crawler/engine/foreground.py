"""Runs a topic's shifts in processes of our own, with no cluster."""

import math
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from multiprocessing.connection import wait

from django.db import DatabaseError, connections
from django.utils import timezone

from catalog.db.errors import database_fault
from catalog.models import Topic
from catalog.search.semantic.model import ModelUnavailable, load_model
from crawler.control.clock import mend_future_times
from crawler.control.described import awaits_model
from crawler.control.state import UNLIMITED, retry_sites
from crawler.discovery.imported import reread_discarded
from crawler.discovery.sources.checks import check_sources
from crawler.discovery.sources.finds import settle_entries
from crawler.engine.loop import CrawlLoop
from crawler.engine.prefork import give_way, prepare_to_fork
from crawler.learning.refresh import catch_up
from crawler.models import Url
from crawler.upkeep.geocode import place_resources
from crawler.upkeep.referrals import count_referrals
from crawler.upkeep.scan_queue import queue_scans, scans_of
from crawler.upkeep.scans import read_now

PATIENCE_SECONDS = 30
SOURCE_SECONDS = 600  # a longer harvest goes on at the next crawl
STOP_SECONDS = 3  # for the pages in hand, after an interrupt

_forks = multiprocessing.get_context("fork")


class WorkerFailed(Exception):
    """The message says how."""


class ForegroundPlan:
    """One topic, running or not, and a page budget that the processes share."""

    seconds = math.inf

    def __init__(self, topic: Topic, max_pages: int | None = None, patience_seconds: float = PATIENCE_SECONDS) -> None:
        self.patience_seconds = patience_seconds
        self._topic_id = topic.pk
        self._leader = os.getpid()
        self._pages = _forks.Value("q", UNLIMITED if max_pages is None else max_pages)
        self._stopped = _forks.RawValue("b", False)

    def topics(self) -> list[Topic]:
        is_orphan = self._leader not in (os.getpid(), os.getppid())
        return [] if is_orphan else list(Topic.objects.filter(pk=self._topic_id))

    def take_pages(self, wanted: int) -> int:
        with self._pages.get_lock():
            granted = 0 if self._stopped.value else min(wanted, int(self._pages.value))
            self._pages.value -= granted
        return granted

    def return_pages(self, unused: int) -> None:
        with self._pages.get_lock():
            self._pages.value += unused

    def stop(self) -> None:
        self._stopped.value = True


def crawl(
    topic: Topic,
    workers: int,
    max_pages: int | None,
    on_tick: Callable[[], None],
    on_scan: Callable[[str], None] = lambda _address: None,
) -> None:
    """Pages and scans take turns, since a scan may link to more pages. `on_scan` is called before each is read."""
    mend_future_times()
    if awaits_model(topic):
        with suppress(ModelUnavailable):  # the crawl then rests, and says why
            load_model()  # now, since a person has asked, and no background worker may be there to download it
    catch_up(topic)
    reread_discarded(topic)
    retry_sites(topic)
    check_sources(topic, SOURCE_SECONDS)
    prepare_to_fork()
    orders, began = ForegroundPlan(topic, max_pages), timezone.now()
    _run_workers(orders, workers, on_tick)
    while _read_scans(topic, orders, began, on_scan):
        _run_workers(orders, workers, on_tick)
    settle_entries(topic)
    count_referrals(topic)
    place_resources(topic.pk)


def _read_scans(topic: Topic, orders: ForegroundPlan, began: datetime, on_scan: Callable[[str], None]) -> int:
    """Those that this crawl fetched are among its pages already. One from an earlier crawl costs a page."""

    def announce(url: Url) -> bool:
        on_scan(url.address)
        return True

    queue_scans(topic)
    ours = scans_of(topic).filter(url__fetched_at__gte=began)
    earlier = scans_of(topic).exclude(url__fetched_at__gte=began)
    return read_now(ours, announce) + read_now(earlier, lambda url: bool(orders.take_pages(1)) and announce(url))


def _run_workers(orders: ForegroundPlan, workers: int, on_tick: Callable[[], None]) -> None:
    causes: multiprocessing.SimpleQueue[str] = _forks.SimpleQueue()
    connections.close_all()  # a connection cannot be shared across a fork
    processes = [_forks.Process(target=_work, args=(orders, causes)) for _ in range(workers)]
    try:
        for process in processes:
            process.start()
        while alive := [process.sentinel for process in processes if process.is_alive()]:
            wait(alive, timeout=0.5)
            on_tick()
    except BaseException:
        orders.stop()
        deadline = time.monotonic() + STOP_SECONDS
        for process in filter(lambda process: process.pid, processes):
            process.join(max(deadline - time.monotonic(), 0))
            process.kill()
        raise
    if any(process.exitcode for process in processes):
        raise WorkerFailed(
            "A worker was stopped, and what it held will be fetched again." if causes.empty() else causes.get()
        )


def _work(orders: ForegroundPlan, causes: "multiprocessing.SimpleQueue[str]") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the leader hears it, and gives the order to stop
    give_way()
    try:
        CrawlLoop(orders).run()
    except DatabaseError as error:
        causes.put(database_fault(error))
        sys.exit(1)
