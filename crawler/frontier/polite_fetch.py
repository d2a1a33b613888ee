"""One polite fetch outside a shift, for `inspect`, link checks and the like.

It keeps the same rules as a shift: robots.txt and each redirect take a turn at their host, and are checked afresh.
"""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from canon.urls import host_of
from crawler.fetching.client import Fetcher, FetchError, Response
from crawler.frontier import hosts, robots
from crawler.frontier.robots import RobotsCache, RobotsRequest
from crawler.frontier.url_rules import Exclusions, reason_for

MAX_REDIRECTS = 10
PATIENCE_SECONDS = 60.0
POLL_SECONDS = 0.02
FORBIDDEN_BY_ROBOTS = "The site's robots.txt does not allow it."
ENDLESS_REDIRECT = "It redirects in a circle, or without end."
SLOW_DOWN_STATUSES = (429, 503)


class Refused(FetchError):
    """Our own rules forbid the request: robots.txt, or one of the topic's."""


class Busy(FetchError):
    """The host's turn did not come in time. That says nothing about the address."""


@dataclass(frozen=True, slots=True)
class Visit:
    reply: Response
    redirects: tuple[Response, ...] = ()  # those that led to it, in order


def visit(
    url: str,
    fetcher: Fetcher,
    *,
    exclusions: Exclusions | None = None,
    headers: Mapping[str, str] | None = None,
    max_bytes: int | None = None,
    truncate: bool = False,
    want: Callable[[str], bool] | None = None,
    patience_seconds: float = PATIENCE_SECONDS,
) -> Visit:
    """Fetch a canonical address, with Fetcher.get's options. Any final status is a Visit; else raises FetchError."""
    redirects: list[Response] = []
    cache = RobotsCache()
    while len(redirects) <= MAX_REDIRECTS:
        if exclusions and (rule := exclusions.match(url)):
            raise Refused(reason_for(rule))
        while isinstance(rules := cache.consult(url), RobotsRequest):
            _learn_robots(fetcher, rules, patience_seconds)
        if not rules.allows(url):
            raise Refused(FORBIDDEN_BY_ROBOTS)
        get = partial(fetcher.get, url, headers=headers, max_bytes=max_bytes, truncate=truncate, want=want)
        reply = _in_turn(url, get, patience_seconds)
        if not reply.location:
            return Visit(reply, tuple(redirects))
        redirects.append(reply)
        url = reply.location
    raise FetchError(ENDLESS_REDIRECT)


def pause_after(reply: Response) -> float:
    """The seconds that a host asked us to stay away."""
    return (reply.retry_after or 0) if reply.status in SLOW_DOWN_STATUSES else 0


def _learn_robots(fetcher: Fetcher, request: RobotsRequest, patience_seconds: float) -> None:
    def ask() -> Response:
        # Recorded within the turn, so that a Crawl-delay already counts when the host is given back.
        reply = robots.fetch_robots(fetcher, request)
        robots.record(request, None if robots.refusal(request, reply) else reply)
        return reply

    if refusal := robots.refusal(request, _in_turn(request.url, ask, patience_seconds)):
        raise refusal


def _in_turn(url: str, ask: Callable[[], Response], patience_seconds: float) -> Response:
    name = host_of(url)
    host_id, lease = hosts.host_ids([name])[name], hosts.new_lease()
    deadline = time.time() + patience_seconds
    while not hosts.take([host_id], lease, time.time() + hosts.VISIT_LEASE_SECONDS):
        wait = hosts.seconds_to_wait(host_id)
        if time.time() + wait > deadline:
            raise Busy(f"{name} is busy, or has asked us to wait. Try again later.", transient=True)
        time.sleep(max(wait, POLL_SECONDS))
    pause = 0.0
    try:
        reply = ask()
        pause = pause_after(reply)
    finally:
        hosts.release([hosts.Release(host_id, lease, time.time(), pause)])
    return reply
