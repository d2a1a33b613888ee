"""Takes claims through the first two steps of the pipeline, many at a time."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from queue import Empty, SimpleQueue
from typing import Self

from django.conf import settings

from canon.url_causes import UrlCause
from crawler.fetching.spool import BodyBudget, BodyHold
from crawler.fetching.warc import WarcWriter
from crawler.frontier.claims import Claim
from crawler.frontier.url_rules import Exclusions
from crawler.models import Url
from crawler.pipeline.analyse import examine
from crawler.pipeline.archive import archive_writer
from crawler.pipeline.context import TopicContext, new_fetcher, new_reader
from crawler.pipeline.download import request
from crawler.pipeline.results import ClaimResult, Download, HostUse, PageResult
from crawler.pipeline.site_records.site_samples import wants_sample
from crawler.pipeline.take_all import is_taken

MAX_WINDOW = 64  # pages in hand, not counting stalled requests
MAX_STALLED = 256
MAX_THREADS = MAX_WINDOW + MAX_STALLED
STALL_SECONDS = 1
MAX_BYTES_IN_HAND = 64_000_000  # of large bodies

Examiner = Callable[[Download], PageResult]

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Arrival:
    claim: Claim
    examiner: Examiner
    turn: HostUse
    answer: PageResult | Download


class Worker:
    """Threads do what waits: requests, and documents that a child process reads.

    The caller's thread does what computes. Were that done in threads too, they would hold the interpreter while the
    caller held the database's write lock.
    """

    def __init__(self) -> None:
        self._fetcher = new_fetcher()
        self._reader = new_reader()
        self._threads = ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="fetch")
        self._arrivals = SimpleQueue[Arrival]()
        self._archives: dict[tuple[str, int], WarcWriter] = {}
        self._bodies = BodyBudget(MAX_BYTES_IN_HAND, settings.KB_DATA_DIR)
        self._requests: dict[BodyHold, float] = {}  # with when each began

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._fetcher.close()
        self._reader.close()

    def begin(self, claim: Claim, loaded: TopicContext) -> None:
        is_resource = claim.url.resource_id is not None or (loaded.has_take_all and is_taken(claim.url))
        examiner = partial(
            examine, judge=loaded.judge, reader=self._reader, is_resource=is_resource, fetched=loaded.fetched
        )
        examiner = partial(examiner, is_sampled=wants_sample(claim.url, loaded), has_places=loaded.topic.has_places)
        exclusions = loaded.exclusions.for_address(loaded.topic.pk, claim.url.address)
        archive = self._archive(loaded)
        with suppress(RuntimeError):  # no memory for another thread: the work is queued for those that there are
            self._threads.submit(self._fetch, claim, exclusions, examiner, archive, loaded.topic.shows_cameras)

    def stalled_requests(self) -> int:
        """How many have been waiting on their hosts for a while."""
        long_ago = time.monotonic() - STALL_SECONDS
        return sum(began < long_ago and not hold.downloaded_at for hold, began in self._requests.copy().items())

    def finish_next(self, wait_seconds: float) -> ClaimResult | None:
        """The outcome of whichever claim arrives first, or None if none does in time."""
        try:
            arrival = self._arrivals.get(timeout=wait_seconds)
        except Empty:
            return None
        return ClaimResult(arrival.claim, arrival.turn, _examined(arrival.claim, arrival.examiner, arrival.answer))

    def _fetch(
        self, claim: Claim, exclusions: Exclusions, examiner: Examiner, archive: WarcWriter | None, for_cameras: bool
    ) -> None:
        turn = None
        try:
            with self._bodies.hold() as hold:
                turn, answer = self._request(claim, exclusions, archive, hold, for_cameras)
                if isinstance(answer, Download) and not self._reader.is_quick(answer.source):
                    answer = _examined(claim, examiner, answer)
        except Exception as error:  # noqa: BLE001 - see fault
            answer = fault(claim, error)
        self._arrivals.put(Arrival(claim, examiner, turn or HostUse(time.time()), answer))

    def _request(
        self, claim: Claim, exclusions: Exclusions, archive: WarcWriter | None, hold: BodyHold, for_cameras: bool
    ) -> tuple[HostUse, PageResult | Download]:
        """The time that a body waits on disk for its turn is ours, and does not count against its host."""
        began = self._requests[hold] = time.monotonic()
        try:
            turn, answer = request(claim, exclusions, self._fetcher, archive, for_cameras)
        finally:
            del self._requests[hold]
        return replace(turn, seconds=(hold.downloaded_at or time.monotonic()) - began), answer

    def _archive(self, loaded: TopicContext) -> WarcWriter | None:
        _, megabytes = key = loaded.topic.slug, loaded.topic.archive_megabytes
        if megabytes and key not in self._archives:
            self._archives[key] = archive_writer(loaded.topic)
        return self._archives.get(key)


def _examined(claim: Claim, examiner: Examiner, answer: PageResult | Download) -> PageResult:
    if isinstance(answer, PageResult):
        return answer
    try:
        return examiner(answer)
    except Exception as error:  # noqa: BLE001 - see fault
        return fault(claim, error)


def fault(claim: Claim, error: Exception) -> PageResult:
    """The web will find faults in our code and our libraries. They say nothing of the page, so it is tried again."""
    log.error("A fault in handling %s", claim.url.address, exc_info=error)
    return PageResult(
        Url.State.LATER,
        f"It met a fault in the program ({type(error).__name__}), which was logged.",
        cause=UrlCause.OWN_FAULT,
    )
