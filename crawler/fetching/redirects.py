"""A chain of redirects: where it has been, its cookies, and which of its addresses is fit to publish."""

import re
import time
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import Any, NamedTuple, Self
from urllib.parse import unquote, urlsplit

from canon.data_files import read_lines
from canon.url_causes import UrlCause
from canon.urls import domain_of, host_of, text_key, url_key, without_error_code
from crawler.fetching.cookies import StoredCookie, cookie_header, cookies_after
from crawler.fetching.errors import FetchError
from crawler.fetching.response import Response

MAX_REDIRECTS = 10
ENDLESS_REDIRECT = "It redirects in a circle, or without end."
PERMANENT_STATUSES = (HTTPStatus.MOVED_PERMANENTLY, HTTPStatus.PERMANENT_REDIRECT)

_PASSING = read_lines(Path(__file__).parent / "data" / "passing_parameters.txt")
_PASSING_PARAMETER = re.compile("|".join(f"(?:{pattern})" for pattern in _PASSING), re.IGNORECASE)
_RUN = re.compile(r"[A-Za-z0-9]{10,}")
_TOKEN = re.compile(r"(?=.*\d.*\d)(?=.*[A-Za-z]).{24,}|[12]\d{9}(?:\d{3})?")  # a random string, or a Unix time


class Hop(NamedTuple):
    url: str
    is_stable: bool = True  # it should work for anyone, at any time
    cookies_key: int = 0  # a hash of the cookies that the chain had on arriving


@dataclass(frozen=True, slots=True)
class RedirectChain:
    """The last hop is the one to ask for next."""

    hops: tuple[Hop, ...]
    cookies: tuple[StoredCookie, ...] = ()
    redirected_at: float = 0

    @classmethod
    def starting_at(cls, url: str) -> Self:
        return cls((Hop(url),))

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        hops, cookies = (Hop(*hop) for hop in stored["hops"]), (StoredCookie(*each) for each in stored["cookies"])
        return cls(tuple(hops), tuple(cookies), stored["redirected_at"])

    def as_json(self) -> dict[str, Any]:
        return {"hops": self.hops, "cookies": self.cookies, "redirected_at": self.redirected_at}

    @property
    def url(self) -> str:
        return self.hops[-1].url

    @property
    def headers(self) -> dict[str, str]:
        """Those to add to the next request."""
        header = self.cookies and cookie_header(self.cookies, self.url)
        return {"Cookie": header} if header else {}

    @property
    def has_returned(self) -> bool:
        """Whether the next address is one that it has been to."""
        return url_key(self.url) in {url_key(hop.url) for hop in self.hops[:-1]}

    @property
    def stable_url(self) -> str:
        """The latest stable address, preferring one of the same page as the last hop, and then one of its site."""
        if self.hops[-1].is_stable:
            return without_error_code(self.url)
        page, domain = self.url.partition("?")[0], domain_of(host_of(self.url))
        stable = [hop.url for hop in reversed(self.hops) if hop.is_stable]
        best = max(stable, key=lambda url: (url.partition("?")[0] == page, domain_of(host_of(url)) == domain))
        return without_error_code(best)

    def follow(self, redirect: Response) -> Self:
        """The chain with one more hop. Raises FetchError if it is too long, or is back with nothing changed."""
        target = redirect.location
        assert target
        cookies = cookies_after(redirect, self.cookies)
        cookies_key = text_key(repr([cookie[:4] for cookie in cookies])) if cookies else 0
        earlier = [hop for hop in self.hops if hop.url == target]
        if len(self.hops) > MAX_REDIRECTS or any(hop.cookies_key == cookies_key for hop in earlier):
            raise FetchError(ENDLESS_REDIRECT, cause=UrlCause.REDIRECT_LOOP)
        is_stable = earlier[0].is_stable if earlier else self._is_stable(target, redirect.status, cookies)
        return type(self)((*self.hops, Hop(target, is_stable, cookies_key)), cookies, time.time())

    def _is_stable(self, target: str, status: int, cookies: tuple[StoredCookie, ...]) -> bool:
        """In doubt the answer is no, which costs little: the address that redirected works too."""
        old, new = urlsplit(self.stable_url), urlsplit(target)
        if any(map(_PASSING_PARAMETER.fullmatch, set(new.query.split("&")) - set(old.query.split("&")))):
            return False
        is_home_page = new.path == "/" and not new.query
        if is_home_page or (status in PERMANENT_STATUSES and self.hops[-1].is_stable):
            return True
        only_query_differs = (new.netloc, new.path) == (old.netloc, old.path) and new.query != old.query
        will_send_back = old.path != "/" and old.path in unquote(new.query)
        has_token = any(_TOKEN.fullmatch(run) for run in _RUN.findall(target) if run not in old.geturl())
        return not (only_query_differs or will_send_back or has_token or (cookies and cookie_header(cookies, target)))
