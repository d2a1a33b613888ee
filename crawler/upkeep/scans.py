"""Reads the scans that crawls have left, one at a time on each machine. Each is fetched again, as no file is kept."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from django.conf import settings
from django.db.models import QuerySet
from filelock import FileLock, Timeout

from canon.url_causes import UrlCause
from catalog.db.each_topic import for_each_topic
from catalog.models import Topic
from crawler.control.described import NO_MODEL, cannot_judge
from crawler.fetching.client import FetchError
from crawler.frontier import leased_queue
from crawler.frontier.claims import Claim
from crawler.frontier.polite_fetch import Busy, Refused, visit
from crawler.frontier.robots import RobotsCache
from crawler.models import Url, WaitingScan
from crawler.pipeline.analyse import examine
from crawler.pipeline.context import TopicContext, new_fetcher, new_reader
from crawler.pipeline.download import interpret, is_readable, not_allowed
from crawler.pipeline.results import ClaimResult, HostUse, PageResult
from crawler.pipeline.store import MAX_ATTEMPTS, back_off
from crawler.pipeline.store_scan import store_scan
from crawler.pipeline.take_all import is_taken
from crawler.pipeline.worker import fault
from crawler.reading import tesseract
from crawler.upkeep import scan_queue
from crawler.upkeep.due_queue import PATIENCE_SECONDS

ROUND_SECONDS = 300  # no scan is begun after this
BUSY_SECONDS = 60  # until a host that gave no turn is asked again


def read_in_background() -> None:
    """One round. It returns at once if another is under way on this machine, so OCR never takes a second worker."""
    try:
        for_each_topic(Topic.objects.all(), scan_queue.queue_scans)
    finally:
        deadline = time.monotonic() + ROUND_SECONDS
        with suppress(Timeout), _machine_lock().acquire(blocking=False):
            _read_each(scan_queue.unpaused_scans(), lambda _url: time.monotonic() < deadline)


def read_now(scans: QuerySet[WaitingScan], may_begin: Callable[[Url], bool]) -> int:
    """Wait for this machine's turn, and read until none is due or `may_begin` refuses. Says how many were settled."""
    if not scan_queue.next_scan(scans):
        return 0
    with _machine_lock():
        return _read_each(scans, may_begin)


def _machine_lock() -> FileLock:
    return FileLock(Path(settings.KB_DATA_DIR) / "ocr.lock")


def _read_each(scans: QuerySet[WaitingScan], may_begin: Callable[[Url], bool]) -> int:
    settled = 0
    # A tesseract that does not work must not cost any scan its chance.
    while (scan := scan_queue.next_scan(scans)) and tesseract.installed_languages() and may_begin(scan.url):
        if scan_queue.claim(scan):
            settled += _attempt(scan)
    return settled


def _attempt(scan: WaitingScan) -> bool:
    """Whether the scan is settled, or else is to be tried again."""
    if cannot_judge(scan.url.topic):
        scan_queue.put_off(scan, BUSY_SECONDS, NO_MODEL)
        return False
    loaded = TopicContext(scan.url.topic)
    try:
        return _settle(scan, loaded, _result(scan, loaded))
    except Busy as busy:
        scan_queue.put_off(scan, BUSY_SECONDS, str(busy))
        return False
    except KeyboardInterrupt:
        scan_queue.put_off(scan, 0, "")
        raise
    except Exception as error:  # noqa: BLE001 - see fault
        return _settle(scan, loaded, fault(_claim_of(scan), error))


def _result(scan: WaitingScan, loaded: TopicContext) -> PageResult:
    """Raises Busy."""
    if leased_queue.is_fatal(scan):
        return PageResult(Url.State.UNREADABLE, leased_queue.GIVEN_UP, cause=UrlCause.OCR_FAILED)
    url = scan.url
    exclusions = loaded.exclusions.for_address(url.topic_id, url.address)
    try:
        with new_fetcher() as fetcher:
            visited = visit(
                url.address, fetcher, exclusions=exclusions, want=is_readable, patience_seconds=PATIENCE_SECONDS
            )
    except Busy:
        raise
    except Refused as refusal:
        return not_allowed(refusal)
    except FetchError as error:
        may_pass = error.transient or error.unreachable
        return PageResult(Url.State.LATER if may_pass else Url.State.FAILED, str(error), cause=error.cause)
    if isinstance(answer := interpret(visited.reply, url.anchor, stable_url=visited.stable_url), PageResult):
        return answer
    is_resource = url.resource_id is not None or (loaded.has_take_all and is_taken(url))
    with new_reader(ocr=True) as reader:
        result = examine(answer, loaded.judge, reader, is_resource=is_resource)
    return replace(result, cause=UrlCause.OCR_FAILED) if result.cause == UrlCause.NO_TEXT else result


def _settle(scan: WaitingScan, loaded: TopicContext, result: PageResult) -> bool:
    """Passing failures are counted here. Were they left to the crawl, it would fetch the scan and leave it again."""
    if result.state == Url.State.LATER or result.cause == UrlCause.OWN_FAULT:
        scan.failures += 1
        if scan.failures < MAX_ATTEMPTS:
            scan_queue.put_off(scan, back_off(scan.failures), f"The last try failed: {result.reason}")
            return False
        reason = f"{result.reason} It was tried {MAX_ATTEMPTS} times."
        result = replace(result, state=Url.State.FAILED, reason=reason)
    # The crawl would put a fault of our own back among its waiting pages, if it took this for a page just fetched.
    turn = HostUse() if result.cause == UrlCause.OWN_FAULT else HostUse(time.time())
    store_scan(loaded, ClaimResult(_claim_of(scan), turn, result))
    leased_queue.unchanged(scan).delete()
    return True


def _claim_of(scan: WaitingScan) -> Claim:
    url = scan.url
    return Claim(url, RobotsCache().consult(url.address), url.site.host_id, scan.lease, scan.due_at or 0)
