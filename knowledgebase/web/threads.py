"""Shares out the server's threads, so that slow requests never hold them all. Each web process keeps its own count."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from threading import Condition, Lock, Semaphore
from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse

from catalog.search.indexer import indexer
from catalog.search.patience import IndexNotReady, Patience, patience, seat_in
from knowledgebase.web.application import ServedRequest
from knowledgebase.web.error_views import come_back
from knowledgebase.web.limits import Handler

DOWNLOADS, DOWNLOADS_OF_ONE_VISITOR = 3, 2  # each lasts as long as its client takes to read it
LISTS = 2  # long replies that are made whole, and then sent without a thread
WAITING = 3  # for a turn at a list, or for an index
KEPT_FREE = 4
THREADS = DOWNLOADS + LISTS + WAITING + KEPT_FREE

WAIT_SECONDS = 20
RETRY_SECONDS = 10
# The most resources whose indexing is waited for. A program may have just imported them, and expect to find them.
PAGE_AWAITS, API_AWAITS = 1000, 5000

DOWNLOAD_ROUTES = {"site:download", "curate:sheet"}
LIST_ROUTES = {"site:oai", "site:pins", "site:section", "api:map", "curate:reports"}


class Turns:
    """A limit on requests of one kind that are in progress."""

    def __init__(self, in_all: int, for_each: int) -> None:
        self._in_all, self._for_each = in_all, for_each
        self._taken: Counter[str] = Counter()
        self._changed = Condition()

    def take(self, visitor: str, seconds: float = 0) -> bool:
        def is_free() -> bool:
            return self._taken.total() < self._in_all and self._taken[visitor] < self._for_each

        with self._changed:
            if has_turn := self._changed.wait_for(is_free, seconds):
                self._taken[visitor] += 1
        return has_turn

    def give_back(self, visitor: str) -> None:
        with self._changed:
            self._taken -= Counter([visitor])
            self._changed.notify_all()


class ShareThreads:
    """Middleware."""

    def __init__(self, answer: Handler) -> None:
        self._answer = answer
        self._downloads, self._lists = Turns(DOWNLOADS, DOWNLOADS_OF_ONE_VISITOR), Turns(LISTS, LISTS)
        self._waiting_room = Semaphore(WAITING)
        self._computing = Lock()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not isinstance(request, ServedRequest):
            return self._answer(request)
        indexer.start()
        awaited = API_AWAITS if request.path.startswith("/api/") else PAGE_AWAITS
        limits = Patience(awaited, WAIT_SECONDS, self._waiting_room, needs_all="cursor=" in request.get_full_path())
        with ExitStack() as held:
            request.META["knowledgebase.turns"] = held
            token = patience.set(limits)
            try:
                response = self._answer(request)
            finally:
                patience.reset(token)
            if response.streaming:  # the server closes it when it is sent, or when the client has gone
                response._resource_closers.append(held.pop_all().close)  # type: ignore[attr-defined]
        if isinstance(response, StreamingHttpResponse) and _route(request) in DOWNLOAD_ROUTES:
            response.streaming_content = self._one_at_a_time(iter(response))
        if limits.backlog:
            response["Search-Backlog"] = limits.backlog
        if request.method not in ("GET", "HEAD"):
            indexer.wake()  # it may have been a decision
        return response

    def _one_at_a_time(self, pieces: Iterator[bytes]) -> Iterator[bytes]:
        """Downloads share one interpreter, so taking turns costs them nothing, and other pages have one rival."""
        while True:
            with self._computing:
                piece = next(pieces, None)
            if piece is None:
                return
            yield piece

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: object) -> HttpResponse | None:
        if not isinstance(request, ServedRequest):
            return None
        route, visitor = _route(request), request.META["REMOTE_ADDR"]
        if route in DOWNLOAD_ROUTES:
            turns, has_turn = self._downloads, self._downloads.take(visitor)
            patience.set(Patience(API_AWAITS, WAIT_SECONDS, self._waiting_room, needs_all=True))
        elif route in LIST_ROUTES:
            turns, has_turn = self._lists, self._lists.take(visitor) or self._wait_for_list(visitor)
        else:
            return None
        if not has_turn:
            advice = "Other long downloads are under way. Try again in a moment."
            return come_back(request, "The site is busy", advice, RETRY_SECONDS)
        request.META["knowledgebase.turns"].callback(turns.give_back, visitor)
        return None

    def _wait_for_list(self, visitor: str) -> bool:
        with seat_in(self._waiting_room) as has_seat:
            return has_seat and self._lists.take(visitor, WAIT_SECONDS)

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, IndexNotReady):
            return None
        advice = "A large catalogue takes a few minutes, and nothing is lost. Try again shortly."
        response = come_back(request, "Search is being prepared", advice, RETRY_SECONDS)
        if request.method == "GET":
            response["Refresh"] = RETRY_SECONDS
        return response


def _route(request: HttpRequest) -> str:
    return request.resolver_match.view_name if request.resolver_match else ""
