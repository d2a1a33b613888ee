"""The one way to fetch politely: URL rules, robots.txt, the request, and the pause that the host asks for.

`next_request` and `send` are the step that every fetch takes. A crawl takes it once for each claim. `visit` repeats it
until it has a page, for `inspect`, link checks and the like.
"""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypedDict, Unpack

from django.conf import settings

from canon.url_causes import UrlCause
from canon.urls import host_of
from crawler.fetching.client import FetchError, Response
from crawler.fetching.cookies import StoredCookie
from crawler.fetching.redirects import Hop, RedirectChain
from crawler.fetching.robots import RobotsRules
from crawler.fetching.transport import Transport
from crawler.frontier import hosts, robots
from crawler.frontier.fence import OUTSIDE, ROBOTS_OUTSIDE
from crawler.frontier.robots import RobotsCache, RobotsRequest
from crawler.frontier.url_rules import Exclusions, reason_for
from crawler.models import Host, UrlRule

PATIENCE_SECONDS = 60.0
POLL_SECONDS = 0.02
FORBIDDEN_BY_ROBOTS = "The site's robots.txt does not allow it."
SLOW_DOWN_STATUSES = (429, 503)


class Refused(FetchError):
    """Our own rules forbid the request: robots.txt, or one of the topic's."""

    def __init__(
        self, message: str, *, transient: bool = False, unreachable: bool = False, rule: UrlRule | None = None
    ) -> None:
        cause = UrlCause.RULE if rule else UrlCause.ROBOTS
        super().__init__(message, transient=transient, unreachable=unreachable, cause=cause)
        self.rule = rule


class FencedOut(Refused):
    """The request would leave the topic's chosen sites."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.cause = UrlCause.OUTSIDE


class Busy(FetchError):
    """The host's turn did not come in time. That says nothing about the address."""


@dataclass(frozen=True, slots=True)
class Visit:
    reply: Response
    redirects: tuple[Response, ...] = ()  # those that led to it, in order
    stable_url: str = ""  # the address to publish, which may be an earlier one than the reply's
    cookies: tuple[StoredCookie, ...] = ()  # those that the redirects set


@dataclass(frozen=True, slots=True)
class Exchange:
    """What came of one request."""

    answer: Response | FetchError
    pause: float = 0  # seconds that the host asked us to stay away


@dataclass(slots=True)
class HeldTurn:
    """A host's turn that a crawl holds and renews, so that a page's own requests to that host can be made within it."""

    host: str
    is_held: Callable[[], bool]
    ended_at: float  # when the latest reply ended
    pause: float = 0  # seconds that it asked us to stay away


class RequestOptions(TypedDict, total=False):
    """Those of Transport.get."""

    headers: Mapping[str, str] | None
    max_bytes: int | None
    truncate: bool
    want: Callable[[str], bool] | None


def next_request(url: str, known: RobotsRules | RobotsRequest, exclusions: Exclusions | None) -> str | RobotsRequest:
    """What may be asked for next: the address, or its robots.txt if that is not yet known. Raises Refused."""
    if exclusions and (rule := exclusions.match(url)):
        raise Refused(reason_for(rule), rule=rule)
    if exclusions and not exclusions.fence.holds(url):
        raise FencedOut(OUTSIDE)
    if isinstance(known, RobotsRequest):
        if exclusions and not exclusions.fence.allows_robots(known.url):
            raise FencedOut(ROBOTS_OUTSIDE.format(host_of(known.url)))
        return known
    if not known.allows(url):
        raise Refused(FORBIDDEN_BY_ROBOTS)
    return url


def send(wanted: str | RobotsRequest, transport: Transport, **options: Unpack[RequestOptions]) -> Exchange:
    """Make the request that `next_request` allowed. The caller holds the host's turn. This touches no database."""
    try:
        if isinstance(wanted, RobotsRequest):
            reply = robots.fetch_robots(transport, wanted)
            return Exchange(robots.refusal(wanted, reply) or reply, pause_after(reply))
        reply = transport.get(wanted, **options)
    except FetchError as error:
        return Exchange(error)
    return Exchange(reply, pause_after(reply))


def visit(
    url: str,
    fetcher: Transport,
    *,
    exclusions: Exclusions | None = None,
    headers: Mapping[str, str] | None = None,
    max_bytes: int | None = None,
    truncate: bool = False,
    want: Callable[[str], bool] | None = None,
    patience_seconds: float = PATIENCE_SECONDS,
    cookies: tuple[StoredCookie, ...] = (),
    turn: HeldTurn | None = None,
    deadline: float = math.inf,
) -> Visit:
    """Fetch a canonical address, with Transport.get's options. Any final status is a Visit, or else it raises.

    No request is begun after the `deadline`, which is by time.monotonic.
    """
    redirects: list[Response] = []
    cache, chain = RobotsCache(), RedirectChain((Hop(url),), cookies)
    while True:
        wanted = next_request(chain.url, cache.consult(chain.url), exclusions)
        sent = {**(headers or {}), **chain.headers}
        options = RequestOptions(headers=sent, max_bytes=max_bytes, truncate=truncate, want=want)
        if (seconds_left := deadline - time.monotonic()) <= 0:
            raise Busy("There was no time left to ask for it.", transient=True, cause=UrlCause.QUEUED)
        reply = _send_in_turn(wanted, fetcher, options, min(patience_seconds, seconds_left), turn)
        if isinstance(wanted, RobotsRequest):
            continue
        if not reply.location:
            return Visit(reply, tuple(redirects), chain.stable_url, chain.cookies)
        redirects.append(reply)
        chain = chain.follow(reply)


def pause_after(reply: Response) -> float:
    """The seconds that a host asked us to stay away."""
    return (reply.retry_after or 0) if reply.status in SLOW_DOWN_STATUSES else 0


def _send_in_turn(
    wanted: str | RobotsRequest,
    transport: Transport,
    options: RequestOptions,
    patience_seconds: float,
    held: HeldTurn | None,
) -> Response:
    name = host_of(wanted.url if isinstance(wanted, RobotsRequest) else wanted)
    with _resumed(held, patience_seconds) if held and held.host == name else _taken(name, patience_seconds) as turn:
        exchange = send(wanted, transport, **options)
        answer, turn.pause = exchange.answer, exchange.pause
        if isinstance(wanted, RobotsRequest):
            # Recorded within the turn, so that a Crawl-delay already counts when the host is given back.
            robots.record(wanted, answer if isinstance(answer, Response) else None)
    if isinstance(answer, FetchError):
        raise answer
    return answer


@contextmanager
def _taken(name: str, patience_seconds: float) -> Iterator[HeldTurn]:
    """Wait for a host's lease, and give it back after one request."""
    host_id, lease = hosts.host_ids([name])[name], hosts.new_lease()
    deadline = time.time() + patience_seconds
    while not hosts.take([host_id], lease, time.time() + hosts.VISIT_LEASE_SECONDS):
        wait = hosts.seconds_to_wait(host_id)
        if time.time() + wait > deadline:
            raise _busy(name)
        time.sleep(max(wait, POLL_SECONDS))
    turn = HeldTurn(name, lambda: True, time.time())
    try:
        yield turn
    finally:
        hosts.release([hosts.Release(host_id, lease, time.time(), turn.pause)])


@contextmanager
def _resumed(turn: HeldTurn, patience_seconds: float) -> Iterator[HeldTurn]:
    """Wait as long as the host would have rested between two turns."""
    delay = max(settings.KB_CRAWL_DELAY, Host.objects.get(name=turn.host).crawl_delay, turn.pause)
    if (wait := turn.ended_at + delay - time.time()) > patience_seconds:
        raise _busy(turn.host)
    time.sleep(max(wait, 0))
    if not turn.is_held():
        raise _busy(turn.host)
    try:
        yield turn
    finally:
        turn.ended_at = time.time()


def _busy(name: str) -> Busy:
    return Busy(f"{name} is busy, or has asked us to wait. Try again later.", transient=True, cause=UrlCause.QUEUED)
