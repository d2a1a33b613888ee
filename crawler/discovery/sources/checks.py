"""Checks the sources that are due. Any number of workers may do so at once."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.utils import timezone

from catalog.models import Topic
from crawler.control.described import cannot_judge
from crawler.control.state import allowance
from crawler.discovery.sources.finds import settle_entries
from crawler.discovery.sources.harvest import harvest
from crawler.discovery.sources.lists import read_list
from crawler.discovery.sources.recognise import recognise
from crawler.discovery.sources.session import AskedToWait, LeaseLost, SourceSession
from crawler.fetching.client import FetchError
from crawler.frontier import leased_queue
from crawler.models import WatchedSource
from crawler.models.source import DAY_SECONDS
from crawler.pipeline.context import new_fetcher

ROUND_SECONDS = 60  # for each topic. A longer harvest goes on in the next round.
RETRY_SECONDS = 3600
OWN_FAULT = "It met a fault in the program, which was logged."

log = logging.getLogger(__name__)


def check_sources(topic: Topic, seconds: float = ROUND_SECONDS) -> None:
    """Nothing is checked while the topic rests at one of its limits."""
    deadline = time.monotonic() + seconds

    def may_go_on() -> bool:
        return time.monotonic() < deadline and not (allowance(topic)[1] or cannot_judge(topic))

    for source in leased_queue.due(topic.sources.all()):
        if may_go_on():
            check_source(source, may_go_on)
    settle_entries(topic)


def check_source(source: WatchedSource, may_go_on: Callable[[], bool]) -> None:
    """Does nothing if another worker was first. `may_go_on` is asked between the replies of a harvest."""
    if not leased_queue.claim(source, settings.KB_LEASE_SECONDS):
        return
    with suppress(LeaseLost):
        trouble, wait = _outcome(source, may_go_on)
        leased_queue.release(source, time.time() + wait, trouble=trouble, checked_at=timezone.now())


def _outcome(source: WatchedSource, may_go_on: Callable[[], bool]) -> tuple[str, float]:
    """Any trouble, and the seconds until the next check."""
    interval = source.every_days * DAY_SECONDS
    if leased_queue.is_fatal(source):
        return leased_queue.GIVEN_UP, interval
    with new_fetcher() as fetcher:
        session = SourceSession(source, fetcher)
        try:
            _read(session, may_go_on)
        except AskedToWait as error:
            return str(error), error.seconds
        except FetchError as error:
            return str(error), RETRY_SECONDS if error.transient else interval
        except LeaseLost:
            raise
        except Exception:  # one source that trips a parser must not cost the others, or the crawl
            log.exception("A fault in checking %s", source)
            return OWN_FAULT, RETRY_SECONDS
    return "", 0 if source.resumption_token else interval


def _read(session: SourceSession, may_go_on: Callable[[], bool]) -> None:
    source, reply = session.source, None
    if not source.resumption_token:
        session.save(listed=0, new=0)
    # A page may have gained a feed, and a feed that gave trouble may have moved.
    if source.kind in ("", WatchedSource.Kind.PAGE) or (
        source.trouble and source.kind != WatchedSource.Kind.REPOSITORY
    ):
        kind, list_url, reply = recognise(session)
        session.save(kind=kind, list_url=list_url)
    if source.kind == WatchedSource.Kind.REPOSITORY:
        harvest(session, may_go_on)
    else:
        read_list(session, reply or session.get(source.list_url))
