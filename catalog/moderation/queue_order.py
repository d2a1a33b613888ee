"""The order of review, as a pure function. catalog.moderation.queue feeds it from the database."""

import heapq
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

DOUBTFUL_EVERY = 8  # turns
SPOT_CHECK_EVERY = 25  # turns
FIRST_SPOT_CHECK = 12  # early enough for a short sitting to have one
SITE_MEMORY = 8  # turns
REPEAT_DISCOUNT = 0.6  # on the scores of the site that had the last turn
FADING = 0.7  # how much an earlier turn counts, beside the one after it
EVEN_ODDS = 0.5


class QueueItem(NamedTuple):
    id: int
    score: float
    site: str = ""


def arranged(
    queue: Iterable[QueueItem], spot_checks: Iterable[QueueItem] = (), shown: Sequence[str] = ()
) -> Iterator[int]:
    """The ids of the whole queue: the likeliest first, with sites interleaved and the most doubtful mixed in.

    `spot_checks` were set aside, and get an occasional turn while the queue lasts. To carry on from an earlier
    order, give the sites of what has been `shown`.
    """
    ranked = sorted(queue, key=lambda item: (-item.score, item.id))
    sites = _Sites(ranked)
    doubtful = (item for item in sorted(ranked, key=_certainty) if item.id not in sites.taken)
    checks = iter(spot_checks)
    recent = deque(shown, SITE_MEMORY)
    turn = len(shown)
    while len(sites.taken) < len(ranked):
        turn += 1
        item = next(checks, None) if turn % SPOT_CHECK_EVERY == FIRST_SPOT_CHECK else None
        if item is None:
            item = next(doubtful) if turn % DOUBTFUL_EVERY == 0 else sites.best(recent)
            sites.taken.add(item.id)
        recent.append(item.site)
        yield item.id


def _certainty(item: QueueItem) -> float:
    return abs(item.score - EVEN_ODDS)


class _Sites:
    """Each site's candidates, and a heap of the sites by their best one."""

    def __init__(self, ranked: list[QueueItem]) -> None:
        self.taken: set[int] = set()
        self._waiting: defaultdict[str, deque[QueueItem]] = defaultdict(deque)
        for item in ranked:
            self._waiting[item.site].append(item)
        self._heap: list[tuple[float, int, QueueItem]] = []
        for site in self._waiting:
            self._offer(site)

    def best(self, recent: Sequence[str]) -> QueueItem:
        repeats: defaultdict[str, float] = defaultdict(float)
        for age, site in enumerate(reversed(recent)):
            repeats[site] += FADING**age
        contenders: list[QueueItem] = []
        # No site can beat a better one that has had no recent turn.
        while self._heap and (not contenders or repeats[contenders[-1].site]):
            item = heapq.heappop(self._heap)[-1]
            if item.id in self.taken:
                self._offer(item.site)
            else:
                contenders.append(item)
        for item in contenders:
            self._offer(item.site)
        return max(contenders, key=lambda item: item.score * REPEAT_DISCOUNT ** repeats[item.site])

    def _offer(self, site: str) -> None:
        waiting = self._waiting[site]
        while waiting and waiting[0].id in self.taken:
            waiting.popleft()
        if waiting:
            heapq.heappush(self._heap, (-waiting[0].score, waiting[0].id, waiting[0]))
