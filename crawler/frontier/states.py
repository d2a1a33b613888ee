"""Moves URLs in and out of the waiting frontier, in chunks."""

import time
from typing import Any

from django.db.models import F, QuerySet

from canon.url_causes import UrlCause
from catalog.db.chunks import id_chunks
from catalog.models import Topic
from crawler.frontier.chains import detach_all
from crawler.frontier.locking import locked
from crawler.frontier.ranking import rerank
from crawler.models import Url

WAITING_ITS_TURN = "It is waiting its turn."
MAX_EXPIRIES = 10  # well above what bad luck gives the pages that shared a worker with the culprit

UNFETCHED = (Url.State.WAITING, Url.State.FETCHING, Url.State.LATER)
READ = frozenset({Url.State.KEPT, Url.State.COPY, Url.State.HUB, Url.State.OFF_TOPIC, Url.State.NEAR_MISS})


def move(
    topic: Topic, urls: QuerySet[Url], state: str, reason: str, *, cause: UrlCause = UrlCause.UNKNOWN, **fields: Any
) -> int:
    """Give URLs a state, and say how many there were. A worker that still holds one will find its result refused."""
    cleared = {"status_code": None, "exclusion_keywords": "", "due_at": None, "lease": 0}
    moved = 0
    for ids in id_chunks(urls):
        with locked(topic):
            chunk = urls.filter(pk__in=ids)
            sites = set(chunk.values_list("site_id", flat=True))
            if state not in UNFETCHED:
                detach_all(chunk)
            moved += chunk.update(state=state, cause=cause, reason=reason, **cleared | fields)
            rerank(sites)
    return moved


def retry_own_faults(topic: Topic) -> int:
    """Give a fresh start to the URLs that we gave up through faults of our own, which an upgrade may have mended."""
    given_up = topic.urls.filter(state__in=(Url.State.FAILED, Url.State.UNREADABLE), cause=UrlCause.OWN_FAULT)
    reason = "It met a fault in the program, so it is to be fetched again."
    return move(topic, given_up, Url.State.WAITING, reason, cause=UrlCause.REFETCH, attempts=0, expiries=0)


def wake(topic: Topic) -> None:
    """Put back among the waiting whatever has come due: expired leases, retries and revisits."""
    now = time.time()
    # Not filtered by topic at first, or the database may scan the topic in place of the few that are due.
    due_ids = [pk for pk, owner in Url.objects.filter(due_at__lte=now).values_list("pk", "topic") if owner == topic.pk]
    if not due_ids:
        return
    due = Url.objects.filter(pk__in=due_ids[:2000], due_at__lte=now)
    expired = due.filter(state=Url.State.FETCHING)
    fatal = f"A worker died {MAX_EXPIRIES} times while it had this URL."
    hopeless = expired.filter(expiries__gte=MAX_EXPIRIES - 1)
    move(topic, hopeless, Url.State.FAILED, fatal, cause=UrlCause.OWN_FAULT, expiries=MAX_EXPIRIES)
    stopped = "Its worker stopped, so it waits for another."
    move(topic, expired, Url.State.WAITING, stopped, cause=UrlCause.QUEUED, expiries=F("expiries") + 1)
    rested = due.exclude(state=Url.State.FETCHING)
    move(topic, rested, Url.State.WAITING, "It is due to be fetched again.", cause=UrlCause.REFETCH)
