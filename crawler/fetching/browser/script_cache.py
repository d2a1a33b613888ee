"""Scripts that were fetched lately, since a site's pages all use the same ones."""

import threading
import time

from crawler.fetching.response import Response

MAX_CACHED_BYTES = 30_000_000
MAX_CACHED_SCRIPTS = 2000
FRESH_SECONDS = 3600


class ScriptCache:
    """Threads may share one. The oldest entries make room for new ones."""

    def __init__(self) -> None:
        self._replies: dict[str, tuple[Response, float]] = {}
        self._lock = threading.Lock()

    def get(self, url: str) -> Response | None:
        reply, expires_at = self._replies.get(url, (None, 0))
        return reply if expires_at > time.monotonic() else None

    def put(self, url: str, reply: Response) -> None:
        if reply.status != 200 or "no-store" in reply.headers.get("Cache-Control", ""):
            return
        with self._lock:
            self._replies.pop(url, None)
            self._replies[url] = (reply, time.monotonic() + FRESH_SECONDS)
            size = sum(len(cached.body) for cached, _ in self._replies.values())
            while size > MAX_CACHED_BYTES or len(self._replies) > MAX_CACHED_SCRIPTS:
                size -= len(self._replies.pop(next(iter(self._replies)))[0].body)
