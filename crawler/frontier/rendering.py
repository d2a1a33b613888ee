"""Puts a page that needs its scripts through the browser. The crawl, inspections and upkeep all come here."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache

from django.conf import settings

from canon.url_causes import UrlCause
from canon.urls import origin_of, text_key, without_route
from crawler.fetching.browser.chromium import what_is_missing
from crawler.fetching.browser.pool import BrowsingFetcher
from crawler.fetching.client import FetchError, Response
from crawler.fetching.cookies import StoredCookie
from crawler.fetching.transport import Transport
from crawler.frontier.page_requests import PageRequest, PageRequests, RequestFate
from crawler.frontier.polite_fetch import PATIENCE_SECONDS, Busy, HeldTurn, Visit, visit
from crawler.frontier.url_rules import Exclusions
from crawler.models import ScriptedSite
from crawler.reading.document import Source
from crawler.reading.formats import format_of
from crawler.reading.html.app_shell import StaticContent

REMEMBER_SECONDS = 30 * 24 * 3600
KEPT_HEADERS = ("X-Robots-Tag", "Refresh", "Cache-Control", "Pragma")  # the validators speak only for the bare page
MAX_SHOWN_CHARS = 200  # of an address


@dataclass(frozen=True, slots=True)
class RenderedResponse(Response):
    """Its body is the markup as scripts left it."""

    requests: tuple[PageRequest, ...] = ()
    bare: Response | None = None  # as the server sent it

    @property
    def note(self) -> str:
        """For the page's reason: the first script or data file that it did not get, if any."""
        missed = [request for request in self.requests if request.reason]
        if not missed:
            return ""
        others = f" and {len(missed) - 1} more" if len(missed) > 1 else ""
        return f"The browser could not load {missed[0].url[:MAX_SHOWN_CHARS]}{others}. {missed[0].reason}"


def has_browser() -> bool:
    return bool(settings.KB_BROWSER) and _is_installed(settings.KB_BROWSER)


def visit_page(
    url: str,
    fetcher: Transport,
    *,
    exclusions: Exclusions | None = None,
    headers: Mapping[str, str] | None = None,
    max_bytes: int | None = None,
    truncate: bool = False,
    want: Callable[[str], bool] | None = None,
    patience_seconds: float = PATIENCE_SECONDS,
) -> Visit:
    """As `visit`, and the page is then rendered if it needs that."""
    visited = visit(
        url,
        fetcher,
        exclusions=exclusions,
        headers=headers,
        max_bytes=max_bytes,
        truncate=truncate,
        want=want,
        patience_seconds=patience_seconds,
    )
    return replace(visited, reply=rendered(visited.reply, fetcher, exclusions, visited.cookies))


def rendered(
    reply: Response,
    fetcher: Transport,
    exclusions: Exclusions | None,
    cookies: tuple[StoredCookie, ...] = (),
    turn: HeldTurn | None = None,
) -> Response:
    """The reply itself, unless it needs a browser and there is one. Raises FetchError, or Busy if none comes free."""
    if not (isinstance(fetcher, BrowsingFetcher) and _is_whole_page(reply)):
        return reply
    origin, before = origin_of(reply.url), StaticContent(reply.body)
    is_sure = without_route(reply.url) != reply.url or before.is_shell
    if not (is_sure or (before.may_be_shell and _is_remembered(origin))):
        return reply
    with fetcher.browser() as browser:
        if not browser:
            raise Busy("The browser is busy. Try again later.", transient=True, cause=UrlCause.QUEUED)
        requests = PageRequests(reply, fetcher, exclusions, cookies, turn)
        body = browser.render(reply, requests.answer).encode(errors="replace")
    headers = {name: reply.headers[name] for name in KEPT_HEADERS if name in reply.headers}
    headers["Content-Type"] = "text/html; charset=utf-8"
    page = RenderedResponse(reply.url, reply.status, headers, body, requests=tuple(requests.made), bare=reply)
    after = StaticContent(body)
    _raise_if_cut_short(page, after)
    if before.is_shell and not after.is_blank:
        ScriptedSite.objects.update_or_create(key=text_key(origin), defaults={"origin": origin, "seen_at": time.time()})
    return page


@cache
def _is_installed(program: str) -> bool:
    return not what_is_missing(program)


def _is_whole_page(reply: Response) -> bool:
    is_whole = 200 <= reply.status < 300 and bool(reply.body) and not reply.truncated
    return is_whole and format_of(Source(reply.body, reply.url, reply.content_type, reply.filename)) == "html"


def _is_remembered(origin: str) -> bool:
    return ScriptedSite.objects.filter(key=text_key(origin), seen_at__gt=time.time() - REMEMBER_SECONDS).exists()


def _raise_if_cut_short(page: RenderedResponse, content: StaticContent) -> None:
    """A page with little to show, after a request that failed, is tried again and not judged."""
    for request in page.requests:
        is_own = origin_of(request.url) == origin_of(page.url)
        if request.fate is RequestFate.FAILED and (content.is_blank or (is_own and content.is_short)):
            raise FetchError(replace(page, requests=(request,)).note, transient=True, cause=UrlCause.SCRIPT_FAILED)
