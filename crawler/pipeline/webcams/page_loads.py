"""Finds out what a page that speaks of cameras loads: in the browser if there is one, or else from its own files.

Every request is a `visit`, so it takes its host's turn and passes the same rules and guard as a page.
"""

import re
import time
from collections import deque
from contextlib import suppress
from dataclasses import replace

from canon.urls import address
from crawler.fetching.browser.messages import BrowserReply, BrowserRequest
from crawler.fetching.browser.pool import BrowsingFetcher
from crawler.fetching.browser.script_cache import ScriptCache
from crawler.fetching.client import FetchError, Response
from crawler.fetching.cookies import StoredCookie
from crawler.fetching.transport import Transport
from crawler.frontier.page_requests import PageRequests
from crawler.frontier.polite_fetch import HeldTurn, next_request, visit
from crawler.frontier.rendering import RenderedResponse
from crawler.frontier.robots import RobotsCache
from crawler.frontier.url_rules import Exclusions
from crawler.judging.webcams.own_files import PageFiles, files_in_script, files_of, speaks_of_cameras
from crawler.judging.webcams.patterns import found
from crawler.pipeline.results import Download
from crawler.reading.document import LoadedFile, Source
from crawler.reading.formats import format_of
from crawler.reading.html.page import HtmlPage
from crawler.reading.html.parse_cost import is_light
from crawler.reading.text import decoded

MAX_FILES = 6  # of one page
MAX_FILE_BYTES = 500_000
MAX_SECONDS = 20.0  # after which no request is begun
MAX_LOADS = 500

# A page whose picture fails often takes it away, or stops reloading it.
_ONE_PIXEL = BrowserReply(
    b"GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;",
    {"Content-Type": "image/gif"},
)
_VIDEO = re.compile(r"\.(m3u8|mpd|ts|m4s|mp4|flv|mjpe?g|jpe?g)(\?|$)", re.IGNORECASE)
_HTML = "text/html; charset=utf-8"

_scripts = ScriptCache()  # one for the process, since a site's pages share their scripts


def with_loads(
    download: Download,
    fetcher: Transport,
    exclusions: Exclusions,
    cookies: tuple[StoredCookie, ...] = (),
    turn: HeldTurn | None = None,
) -> Download:
    """Whatever fails here, the page is still judged by its markup."""
    source = download.source
    if download.noindex or format_of(source) != "html" or not is_light(source.body):
        return download
    if not (page := _files_of_camera_page(source)):
        return download
    if isinstance(fetcher, BrowsingFetcher):
        with suppress(FetchError), fetcher.browser() as browser:
            if browser:
                bare = download.rendered.bare if download.rendered else None
                bare = bare or Response(source.url, 200, {"Content-Type": source.content_type}, source.body)
                watcher = LoadWatcher(PageRequests(bare, fetcher, exclusions, cookies, turn), page.url)
                return watcher.result(download, browser.render(bare, watcher.answer, runs_timers=True))
    return replace(download, loads=OwnFiles(page, fetcher, exclusions, turn).read())


def _files_of_camera_page(source: Source) -> PageFiles | None:
    """The parsed page must be freed by the thread that made it, so no failed request's traceback may hold it."""
    page = HtmlPage(decoded(source, is_html=True), source.url)
    return files_of(page) if page.select("script:not([type*=json])") and speaks_of_cameras(page) else None


class LoadWatcher:
    """Notes a page's requests on their way from the browser. No picture or video is fetched for it."""

    def __init__(self, requests: PageRequests, url: str) -> None:
        self._requests, self._url = requests, url
        self._loads: list[LoadedFile] = []
        self._texts_left = MAX_FILES

    def answer(self, request: BrowserRequest) -> BrowserReply | None:
        if not (url := address(request.url)):
            return None
        if request.kind in ("image", "media") or _VIDEO.search(url):
            self._note(LoadedFile(url, "image" if ".jp" in url and request.kind != "media" else request.kind))
            return _ONE_PIXEL if request.kind == "image" else None
        reply = self._requests.answer(request)
        if reply and reply.body and reply.status == 200 and self._texts_left and not found("library", url):
            self._texts_left -= 1
            self._note(LoadedFile(url, request.kind, decoded(Source(reply.body[:MAX_FILE_BYTES]))))
        return reply

    def result(self, download: Download, html: str) -> Download:
        body = html.encode(errors="replace")
        shown = RenderedResponse(self._url, 200, {"Content-Type": _HTML}, body, requests=tuple(self._requests.made))
        source = replace(download.source, body=body, content_type=_HTML)
        return replace(download, source=source, rendered=shown, loads=tuple(self._loads))

    def _note(self, load: LoadedFile) -> None:
        if len(self._loads) < MAX_LOADS:
            self._loads.append(load)


class OwnFiles:
    """A page's scripts, and the data that they name."""

    def __init__(self, page: PageFiles, fetcher: Transport, exclusions: Exclusions, turn: HeldTurn | None) -> None:
        self._page, self._fetcher, self._exclusions, self._turn = page, fetcher, exclusions, turn
        self._deadline = time.monotonic() + MAX_SECONDS

    def read(self) -> tuple[LoadedFile, ...]:
        waiting, asked, loads = deque(self._page.named), {self._page.url}, []
        while waiting and len(asked) <= MAX_FILES:
            if (url := waiting.popleft()) in asked:
                continue
            asked.add(url)
            if not (text := self._text_at(url)):
                continue
            is_data = text.startswith(("{", "["))
            loads.append(LoadedFile(url, "fetch" if is_data else "script", text))
            if not is_data:
                waiting.extendleft(reversed(files_in_script(text, url, self._page)))
        return tuple(loads)

    def _text_at(self, url: str) -> str:
        try:
            reply = self._cached(url) or self._fetched(url)
        except FetchError:
            return ""
        text = decoded(Source(reply.body, url, reply.content_type)).strip() if reply.status == 200 else ""
        return "" if text.startswith("<") else text

    def _cached(self, url: str) -> Response | None:
        """Another topic may have fetched it, so this one's rules are applied. Raises Refused."""
        reply = _scripts.get(url)
        return reply if reply and next_request(url, RobotsCache().consult(url), self._exclusions) == url else None

    def _fetched(self, url: str) -> Response:
        reply = visit(
            url,
            self._fetcher,
            exclusions=self._exclusions,
            headers={"Referer": self._page.url, "Accept": "application/json,text/javascript,*/*;q=0.8"},
            max_bytes=MAX_FILE_BYTES,
            truncate=True,
            want=lambda content_type: not content_type.lower().startswith(("image/", "video/", "multipart/")),
            turn=self._turn,
            deadline=self._deadline,
        ).reply
        # One that names cameras may list dated pictures, so it is always read afresh.
        if reply.url == url and url.partition("?")[0].endswith(".js") and b".jp" not in reply.body:
            _scripts.put(url, reply)
        return reply
