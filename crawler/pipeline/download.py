"""The first step, which runs in a thread: make the claim's one request. Only its scripts touch the database."""

import logging
import time
from contextlib import closing
from dataclasses import replace
from http import HTTPStatus

from django.db import connection

from canon.url_causes import UrlCause
from canon.urls import host_of, without_route
from crawler.fetching.browser.pool import BrowsingFetcher
from crawler.fetching.client import FetchError, Response
from crawler.fetching.redirects import ENDLESS_REDIRECT, MAX_REDIRECTS, RedirectChain
from crawler.fetching.transport import Transport
from crawler.fetching.warc import ArchiveError, WarcWriter
from crawler.frontier.chains import chain_of
from crawler.frontier.claims import Claim
from crawler.frontier.fence import REDIRECTS_OUTSIDE
from crawler.frontier.polite_fetch import SLOW_DOWN_STATUSES, Busy, FencedOut, HeldTurn, Refused, next_request, send
from crawler.frontier.rendering import RenderedResponse, rendered
from crawler.frontier.robots import RobotsRequest
from crawler.frontier.states import WAITING_ITS_TURN
from crawler.frontier.url_rules import Exclusions
from crawler.models import Url
from crawler.pipeline.empty_pages import UNSEEN_ROUTE
from crawler.pipeline.results import Download, HostUse, PageResult
from crawler.pipeline.webcams.page_loads import with_loads
from crawler.reading.document import Source

JUDGED_HEADERS = ("refresh", "cache-control", "pragma")
PASSING_STATUSES = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_EARLY, HTTPStatus.TOO_MANY_REQUESTS)
STILL_WAITING = PageResult(Url.State.WAITING, WAITING_ITS_TURN, cause=UrlCause.QUEUED)
HOP_LIFE_SECONDS = 30  # after this, a signed address that is refused may only have expired

log = logging.getLogger(__name__)


def request(
    claim: Claim, exclusions: Exclusions, fetcher: Transport, archive: WarcWriter | None, for_cameras: bool = False
) -> tuple[HostUse, PageResult | Download]:
    chain = chain_of(claim.url)
    try:
        wanted = next_request(chain.url, claim.robots, exclusions)
    except Refused as refusal:
        if not (refusal.rule or exclusions.fence.holds(chain.url)) and chain.url != claim.url.address:
            return HostUse(), not_allowed(FencedOut(REDIRECTS_OUTSIDE.format(chain.url.partition("?")[0])))
        return HostUse(), not_allowed(refusal)
    can_render = isinstance(fetcher, BrowsingFetcher)
    if not can_render and (page := without_route(chain.url)) != chain.url:
        # The server would send the same page for every route, so that page is fetched once, as a URL of its own.
        return HostUse(), replace(UNSEEN_ROUTE, redirect=page)
    if time.time() >= claim.until:
        return HostUse(), STILL_WAITING
    exchange = send(wanted, fetcher, headers=chain.headers, want=is_readable)
    turn, reply = HostUse(time.time(), exchange.pause), exchange.answer
    if isinstance(reply, FetchError):
        return turn, _failure(reply, is_site_wide=reply.unreachable or isinstance(wanted, RobotsRequest))
    if isinstance(wanted, RobotsRequest):
        return turn, replace(STILL_WAITING, robots_reply=reply)
    if can_render:
        turn, shown = _render(claim, chain, reply, turn, exclusions, fetcher)
        if isinstance(shown, PageResult):
            return turn, shown
        reply = shown
    _archive(reply, chain, archive)
    answer = _follow(chain, reply) if reply.location else _end_of(chain, reply, claim.url.anchor)
    if for_cameras and isinstance(answer, Download):
        held = _held(claim, chain, turn)
        with closing(connection):
            answer = with_loads(answer, fetcher, exclusions, chain.cookies, held)
        turn = replace(turn, ended_at=held.ended_at, pause=held.pause)
    return turn, answer


def is_readable(content_type: str) -> bool:
    """Servers mislabel documents as almost anything, but not as pictures, sound or film."""
    return not content_type.lower().startswith(("image/", "audio/", "video/", "font/", "multipart/x-mixed-replace"))


def interpret(reply: Response, anchor: str = "", hops: int = 0, stable_url: str = "") -> PageResult | Download:
    if location := reply.location:
        if hops >= MAX_REDIRECTS or location == reply.url:
            return PageResult(Url.State.FAILED, ENDLESS_REDIRECT, cause=UrlCause.REDIRECT_LOOP)
        return _redirected(location)
    if not 200 <= reply.status < 300:
        return _error_status(reply.status)
    if reply.skipped:
        reason = f"It is {reply.content_type.partition(';')[0][:80]}, not a document."
        return PageResult(Url.State.NO_CONTENT, reason, cause=UrlCause.NOT_A_DOCUMENT)
    source = Source(reply.body, reply.url, reply.content_type, reply.filename, anchor)
    headers = {name: reply.headers[name] for name in JUDGED_HEADERS if name in reply.headers}
    shown = reply if isinstance(reply, RenderedResponse) else None
    return Download(source, reply.noindex, reply.nofollow, headers, stable_url=stable_url, rendered=shown)


def _render(
    claim: Claim, chain: RedirectChain, reply: Response, turn: HostUse, exclusions: Exclusions, fetcher: Transport
) -> tuple[HostUse, Response | PageResult]:
    """The claim keeps its host meanwhile, so no other page of that host can come between this one's requests."""
    held = _held(claim, chain, turn)
    shown: Response | PageResult
    try:
        with closing(connection):
            shown = rendered(reply, fetcher, exclusions, chain.cookies, held)
    except Busy:
        shown = STILL_WAITING
    except FetchError as error:
        shown = _failure(error, is_site_wide=False)
    return replace(turn, ended_at=held.ended_at, pause=held.pause), shown


def _held(claim: Claim, chain: RedirectChain, turn: HostUse) -> HeldTurn:
    return HeldTurn(host_of(chain.url), lambda: time.time() < claim.until, turn.ended_at or time.time(), turn.pause)


def _archive(reply: Response, chain: RedirectChain, archive: WarcWriter | None) -> None:
    if archive:
        try:
            archive.append(reply, chain.stable_url)
        except ArchiveError as error:
            log.error("%s", error)  # the archive is a convenience, and the page can still be judged


def _follow(chain: RedirectChain, reply: Response) -> PageResult:
    try:
        chain = chain.follow(reply)
    except FetchError as error:
        return _failure(error, is_site_wide=False)
    return replace(_redirected(chain.url), chain=chain)


def _redirected(location: str) -> PageResult:
    return PageResult(Url.State.REDIRECTED, f"It redirects to {location}", redirect=location, cause=UrlCause.REDIRECT)


def _end_of(chain: RedirectChain, reply: Response, anchor: str) -> PageResult | Download:
    answer = interpret(reply, anchor, stable_url=chain.stable_url)
    may_have_expired = not chain.hops[-1].is_stable and time.time() > chain.redirected_at + HOP_LIFE_SECONDS
    if may_have_expired and isinstance(answer, PageResult) and answer.state == Url.State.FAILED:
        return replace(answer, state=Url.State.LATER)
    return answer


def _error_status(status: int) -> PageResult:
    phrase = next((f" ({known.phrase})" for known in HTTPStatus if known == status), "")
    is_passing = status >= 500 or status in PASSING_STATUSES
    state, reason = Url.State.LATER if is_passing else Url.State.FAILED, f"The server answered {status}{phrase}."
    trouble = FetchError(reason, transient=True, cause=UrlCause.HTTP_STATUS) if status in SLOW_DOWN_STATUSES else None
    return PageResult(state, reason, site_trouble=trouble, cause=UrlCause.HTTP_STATUS, status_code=status)


def not_allowed(refusal: Refused) -> PageResult:
    if refusal.rule:
        return PageResult(Url.State.EXCLUDED, str(refusal), rule_id=refusal.rule.pk, cause=refusal.cause)
    state = Url.State.OUTSIDE if refusal.cause == UrlCause.OUTSIDE else Url.State.FORBIDDEN
    return PageResult(state, str(refusal), cause=refusal.cause)


def _failure(error: FetchError, *, is_site_wide: bool) -> PageResult:
    if is_site_wide:
        return PageResult(Url.State.WAITING, str(error), site_trouble=error, cause=error.cause)
    return PageResult(Url.State.LATER if error.transient else Url.State.FAILED, str(error), cause=error.cause)
