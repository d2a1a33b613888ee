"""Answers the requests that a page makes in the browser. Each is a `visit`, so every rule of the crawl holds for it."""

import time
from dataclasses import dataclass
from enum import Enum, auto

from canon.url_causes import UrlCause
from canon.urls import address, origin_of
from crawler.fetching.browser.messages import BrowserReply, BrowserRequest
from crawler.fetching.browser.script_cache import ScriptCache
from crawler.fetching.client import FetchError, Response
from crawler.fetching.cookies import StoredCookie, cookies_after
from crawler.fetching.transport import Transport
from crawler.frontier.polite_fetch import HeldTurn, next_request, visit
from crawler.frontier.robots import RobotsCache
from crawler.frontier.url_rules import Exclusions

MAX_REQUESTS = 100
MAX_LISTED = 500
MAX_FILE_BYTES = 15_000_000
MAX_PAGE_BYTES = 30_000_000
MAX_SECONDS = 60.0  # after which no request is begun
PATIENCE_SECONDS = 30.0  # for one turn
FETCHED_KINDS = ("script", "fetch", "xhr")
SENT_HEADERS = ("accept", "authorization", "apikey", "x-api-key", "x-requested-with")
ALLOW_ORIGIN = "Access-Control-Allow-Origin"

_scripts = ScriptCache()  # one for the process, so that it outlasts a shift


class RequestFate(Enum):
    ANSWERED = auto()
    SKIPPED = auto()  # an image, font or the like
    REFUSED = auto()
    FAILED = auto()  # it may work another time


@dataclass(frozen=True, slots=True)
class PageRequest:
    url: str
    kind: str  # "script", "fetch", "image", "media" and so on
    fate: RequestFate
    reason: str = ""  # why it was refused, or failed
    cause: UrlCause = UrlCause.UNKNOWN


class PageRequests:
    """Those of one page."""

    def __init__(
        self,
        page: Response,
        fetcher: Transport,
        exclusions: Exclusions | None,
        cookies: tuple[StoredCookie, ...],
        turn: HeldTurn | None,
    ) -> None:
        self.made: list[PageRequest] = []
        self._origin, self._cookies = origin_of(page.url), cookies_after(page, cookies)
        self._fetcher, self._exclusions, self._turn = fetcher, exclusions, turn
        self._robots = RobotsCache()
        self._deadline = time.monotonic() + MAX_SECONDS
        self._requests_left, self._bytes_left = MAX_REQUESTS, MAX_PAGE_BYTES

    def answer(self, request: BrowserRequest) -> BrowserReply | None:
        if not (url := address(request.url)):
            return None
        if request.kind not in FETCHED_KINDS:
            self._note(PageRequest(url, request.kind, RequestFate.SKIPPED))
            # Many applications give up if a style sheet fails.
            return BrowserReply(b"", {"Content-Type": "text/css"}) if request.kind == "stylesheet" else None
        try:
            reply = self._reply_to(request, url)
        except FetchError as error:
            fate = RequestFate.FAILED if error.transient else RequestFate.REFUSED
            self._note(PageRequest(url, request.kind, fate, str(error), error.cause))
            return None
        self._note(PageRequest(url, request.kind, RequestFate.ANSWERED))
        return BrowserReply(reply.body, {"Content-Type": reply.content_type or "text/plain"}, reply.status)

    def _reply_to(self, request: BrowserRequest, url: str) -> Response:
        if request.method != "GET":
            raise FetchError(f"It is a {request.method[:10]} request, and the crawler only reads.")
        reply = (self._cached(url) if request.kind == "script" else None) or self._fetched(request, url)
        self._bytes_left -= len(reply.body)
        if self._bytes_left < 0:
            raise FetchError(f"A page may load {MAX_PAGE_BYTES // 10**6} MB.")
        if reply.status >= 500 or reply.status == 429:
            raise FetchError(f"The server answered {reply.status}.", transient=True)
        # Chromium cannot check this: it does not see our redirects, and Playwright lets it read all that we hand over.
        is_shared = origin_of(reply.url) == self._origin or reply.headers.get(ALLOW_ORIGIN) in ("*", self._origin)
        if request.kind != "script" and not is_shared:
            raise FetchError("Its site does not let other sites' pages read it.")
        return reply

    def _cached(self, url: str) -> Response | None:
        """Another topic may have fetched it, so this one's rules are applied. Raises Refused."""
        if reply := _scripts.get(url):
            for hop in {url, reply.url}:
                if next_request(hop, self._robots.consult(hop), self._exclusions) != hop:
                    return None
        return reply

    def _fetched(self, request: BrowserRequest, url: str) -> Response:
        self._requests_left -= 1
        if self._requests_left < 0 or self._bytes_left <= 0:
            raise FetchError(f"A page may make {MAX_REQUESTS} requests, for {MAX_PAGE_BYTES // 10**6} MB in all.")
        headers = {name: value for name, value in request.headers.items() if name in SENT_HEADERS}
        if origin_of(url) != self._origin:
            headers["origin"] = self._origin
        reply = visit(
            url,
            self._fetcher,
            exclusions=self._exclusions,
            headers=headers,
            max_bytes=min(MAX_FILE_BYTES, self._bytes_left),
            patience_seconds=PATIENCE_SECONDS,
            cookies=self._cookies,
            turn=self._turn,
            deadline=self._deadline,
        ).reply
        self._cookies = cookies_after(reply, self._cookies)
        if request.kind == "script":
            _scripts.put(url, reply)
        return reply

    def _note(self, request: PageRequest) -> None:
        if len(self.made) < MAX_LISTED:
            self.made.append(request)
