"""The first step, which runs in a thread and touches no database: make the claim's one request."""

import logging
import time
from dataclasses import replace
from http import HTTPStatus

from crawler.fetching.client import Fetcher, FetchError, Response
from crawler.fetching.warc import ArchiveError, WarcWriter
from crawler.frontier import robots
from crawler.frontier.claims import Claim
from crawler.frontier.polite_fetch import (
    ENDLESS_REDIRECT,
    FORBIDDEN_BY_ROBOTS,
    MAX_REDIRECTS,
    SLOW_DOWN_STATUSES,
    pause_after,
)
from crawler.frontier.robots import RobotsRequest
from crawler.frontier.states import WAITING_ITS_TURN
from crawler.frontier.url_rules import Exclusions, reason_for
from crawler.models import Url
from crawler.pipeline.results import Download, HostUse, PageResult
from crawler.reading.document import Source

JUDGED_HEADERS = ("refresh", "cache-control", "pragma")
PASSING_STATUSES = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_EARLY, HTTPStatus.TOO_MANY_REQUESTS)

log = logging.getLogger(__name__)


def request(
    claim: Claim, exclusions: Exclusions, fetcher: Fetcher, archive: WarcWriter | None
) -> tuple[HostUse, PageResult | Download]:
    if rule := exclusions.match(claim.url.address):
        return HostUse(), PageResult(Url.State.EXCLUDED, reason_for(rule), rule_id=rule.pk)
    if time.time() >= claim.until:
        return HostUse(), PageResult(Url.State.WAITING, WAITING_ITS_TURN)
    if isinstance(claim.robots, RobotsRequest):
        return _request_robots(claim.robots, fetcher)
    if not claim.robots.allows(claim.url.address):
        return HostUse(), PageResult(Url.State.FORBIDDEN, FORBIDDEN_BY_ROBOTS)
    try:
        reply = fetcher.get(claim.url.address, want=is_readable)
    except FetchError as error:
        return HostUse(time.time()), _failure(error)
    turn = turn_after(reply)
    if archive:
        try:
            archive.append(reply)
        except ArchiveError as error:
            log.error("%s", error)  # the archive is a convenience, and the page can still be judged
    return turn, interpret(reply, claim.url.anchor, claim.url.hops)


def turn_after(reply: Response) -> HostUse:
    return HostUse(time.time(), pause_after(reply))


def is_readable(content_type: str) -> bool:
    """Servers mislabel documents as almost anything, but not as pictures, sound or film."""
    return not content_type.lower().startswith(("image/", "audio/", "video/", "font/", "multipart/x-mixed-replace"))


def interpret(reply: Response, anchor: str = "", hops: int = 0) -> PageResult | Download:
    if location := reply.location:
        if hops >= MAX_REDIRECTS or location == reply.url:
            return PageResult(Url.State.FAILED, ENDLESS_REDIRECT)
        return PageResult(Url.State.REDIRECTED, f"It redirects to {location}", redirect=location)
    if not 200 <= reply.status < 300:
        return _refusal(reply.status)
    if reply.skipped:
        return PageResult(Url.State.NO_CONTENT, f"It is {reply.content_type.partition(';')[0][:80]}, not a document.")
    source = Source(reply.body, reply.url, reply.content_type, reply.filename, anchor)
    headers = {name: reply.headers[name] for name in JUDGED_HEADERS if name in reply.headers}
    return Download(source, reply.noindex, reply.nofollow, headers)


def _refusal(status: int) -> PageResult:
    phrase = next((f" ({known.phrase})" for known in HTTPStatus if known == status), "")
    is_passing = status >= 500 or status in PASSING_STATUSES
    result = PageResult(Url.State.LATER if is_passing else Url.State.FAILED, f"The server answered {status}{phrase}.")
    if status in SLOW_DOWN_STATUSES:
        return replace(result, site_trouble=FetchError(result.reason, transient=True))
    return result


def _failure(error: FetchError) -> PageResult:
    if error.unreachable:
        return PageResult(Url.State.WAITING, str(error), site_trouble=error)
    return PageResult(Url.State.LATER if error.transient else Url.State.FAILED, str(error))


def _request_robots(wanted: RobotsRequest, fetcher: Fetcher) -> tuple[HostUse, PageResult]:
    try:
        reply = robots.fetch_robots(fetcher, wanted)
    except FetchError as error:
        return HostUse(time.time()), PageResult(Url.State.WAITING, str(error), site_trouble=error)
    if refusal := robots.refusal(wanted, reply):
        return turn_after(reply), PageResult(Url.State.WAITING, str(refusal), site_trouble=refusal)
    return turn_after(reply), PageResult(Url.State.WAITING, WAITING_ITS_TURN, robots_reply=reply)
