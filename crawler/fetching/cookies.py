"""The cookies of one chain of redirects, as plain values that can be stored between its hops."""

from collections.abc import Iterable
from email.message import Message
from http.cookiejar import Cookie, CookieJar, DefaultCookiePolicy
from typing import Any, NamedTuple
from urllib.request import Request

from requests.cookies import MockResponse, create_cookie

from canon.urls import is_public_suffix
from crawler.fetching.response import Response

MAX_COOKIE_CHARS = 4096  # of one Set-Cookie line, as in browsers
MAX_JAR_CHARS = 16_000
MAX_COOKIES = 50


class StoredCookie(NamedTuple):
    name: str
    value: str | None
    domain: str  # with a leading dot if it holds for subdomains too
    path: str
    secure: bool
    expires: int | None


class _BrowserPolicy(DefaultCookiePolicy):
    """Left to itself, the jar gives a host's cookies to its subdomains, and lets a site set one for all of co.uk."""

    def __init__(self) -> None:
        super().__init__(strict_ns_domain=self.DomainStrictNonDomain)

    def set_ok_domain(self, cookie: Cookie, request: Request) -> bool:
        is_too_wide = cookie.domain_specified and is_public_suffix(cookie.domain.lstrip("."))
        return not is_too_wide and super().set_ok_domain(cookie, request)


def cookies_after(reply: Response, cookies: Iterable[StoredCookie]) -> tuple[StoredCookie, ...]:
    """With those that a reply sets or deletes. Any that pass the limits are dropped."""
    lines = [line for line in reply.header_lines("Set-Cookie") if 0 < len(line) <= MAX_COOKIE_CHARS]
    if not lines:
        return tuple(cookies)
    headers = Message()
    for line in lines[:MAX_COOKIES]:
        headers["Set-Cookie"] = line
    jar = _jar(cookies)
    response: Any = MockResponse(headers)
    jar.extract_cookies(response, Request(reply.url))
    kept, size = [], 0
    for cookie in jar:
        size += len(f"{cookie.name}{cookie.value}{cookie.domain}{cookie.path}")
        if size <= MAX_JAR_CHARS:
            kept.append(StoredCookie(*(getattr(cookie, name) for name in StoredCookie._fields)))
    return tuple(kept[:MAX_COOKIES])


def cookie_header(cookies: Iterable[StoredCookie], url: str) -> str:
    """What a browser would send to an address. Empty if nothing."""
    request = Request(url)
    _jar(cookies).add_cookie_header(request)
    return request.get_header("Cookie", "")


def _jar(cookies: Iterable[StoredCookie]) -> CookieJar:
    jar = CookieJar(_BrowserPolicy())
    for stored in cookies:
        cookie = create_cookie(**stored._asdict())  # type: ignore[no-untyped-call]
        cookie.domain_specified = stored.domain.startswith(".")
        jar.set_cookie(cookie)
    return jar
