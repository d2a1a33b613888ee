"""Keeps each origin's robots.txt, which is fetched a hop at a time, each hop in its host's turn."""

import time
from dataclasses import dataclass

from canon.url_causes import UrlCause
from canon.urls import host_of, origin_of, text_key
from crawler.fetching.client import FetchError, Response
from crawler.fetching.robots import MAX_ROBOTS_BYTES, RobotsRules, robots_text
from crawler.fetching.transport import Transport
from crawler.frontier.hosts import set_crawl_delay
from crawler.models import Robots

FRESH_SECONDS = 24 * 3600
MAX_HOPS = 5
MAX_CACHED_ORIGINS = 500


@dataclass(frozen=True, slots=True)
class RobotsRequest:
    """What must be fetched before anything else on an origin."""

    origin: str
    url: str
    hops: int = 0


class RobotsCache:
    def __init__(self) -> None:
        self._rules: dict[str, tuple[RobotsRules, float]] = {}

    def consult(self, url: str) -> RobotsRules | RobotsRequest:
        origin = origin_of(url)
        if (cached := self._rules.get(origin)) and cached[1] > time.time():
            return cached[0]
        robots = Robots.objects.filter(key=text_key(origin)).first() or Robots(origin=origin)
        if robots.expires_at <= time.time():
            return RobotsRequest(origin, robots.moved_to or str(robots), robots.hops)
        if len(self._rules) >= MAX_CACHED_ORIGINS:
            del self._rules[next(iter(self._rules))]
        self._rules[origin] = (rules := RobotsRules(robots.text), robots.expires_at)
        return rules


def fetch_robots(fetcher: Transport, request: RobotsRequest) -> Response:
    return fetcher.get(request.url, max_bytes=MAX_ROBOTS_BYTES, truncate=True)


def refusal(request: RobotsRequest, reply: Response) -> FetchError | None:
    """A server in trouble has not said what is allowed, so RFC 9309 has us wait."""
    if reply.status < 500 and reply.status != 429:
        return None
    message = f"{request.origin} answered {reply.status} when asked for robots.txt, so its pages must wait."
    return FetchError(message, transient=True, cause=UrlCause.ROBOTS_UNAVAILABLE)


def record(request: RobotsRequest, reply: Response | None) -> None:
    """Store the answer, or None after a failure. A missing file, or one behind too many redirects, allows all."""
    fields: dict[str, object] = {"origin": request.origin, "moved_to": "", "hops": 0}
    if reply and reply.location and request.hops < MAX_HOPS:
        fields |= {"moved_to": reply.location, "hops": request.hops + 1}
    elif reply:
        text = robots_text(reply.body) if reply.status < 300 else ""
        fields |= {"text": text, "expires_at": time.time() + FRESH_SECONDS}
        set_crawl_delay(host_of(request.origin + "/"), RobotsRules(text).crawl_delay)
    Robots.objects.update_or_create(key=text_key(request.origin), defaults=fields)
