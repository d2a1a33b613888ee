"""A fetcher that also has browsers to lend."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from queue import Empty, LifoQueue

from crawler.fetching.browser.chromium import Chromium
from crawler.fetching.client import Fetcher

MAX_BROWSERS = 2
MAX_WAIT_SECONDS = 15.0


class BrowsingFetcher(Fetcher):
    """`get` is a plain request, as ever. The second browser is started only if two pages need one at once."""

    def __init__(self, program: str, contact_url: str, allowed_networks: Sequence[str], proxy_url: str) -> None:
        super().__init__(contact_url, allowed_networks, proxy_url=proxy_url)
        self._browsers = [Chromium(program) for _ in range(MAX_BROWSERS)]
        self._idle = LifoQueue[Chromium]()
        for browser in self._browsers:
            self._idle.put(browser)

    @contextmanager
    def browser(self) -> Iterator[Chromium | None]:
        """None if all stay busy."""
        try:
            browser = self._idle.get(timeout=MAX_WAIT_SECONDS)
        except Empty:
            browser = None
        try:
            yield browser
        finally:
            if browser:
                self._idle.put(browser)

    def close(self) -> None:
        for browser in self._browsers:
            browser.close()
        super().close()
