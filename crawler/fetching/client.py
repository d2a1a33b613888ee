"""Single requests to the web, bounded in time and size. Delays, retries and redirects are the caller's business."""

import http.client
import re
import ssl
import string
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Self
from urllib.parse import quote

import ada_url
import requests
from urllib3 import HTTPResponse, exceptions

from canon.url_causes import UrlCause
from crawler.fetching import sockets
from crawler.fetching.connections import GuardedAdapter
from crawler.fetching.errors import FetchError
from crawler.fetching.guard import AddressGuard
from crawler.fetching.response import ROBOTS_TOKEN, Response, escaped_header

__all__ = ["MAX_BODY_BYTES", "MAX_REPLY_SECONDS", "ROBOTS_TOKEN", "FetchError", "Fetcher", "Response"]

MAX_BODY_BYTES = 50_000_000
MAX_REPLY_SECONDS = 60.0
MAX_ERROR_PAGE_BYTES = 100_000
MAX_HEADER_BYTES = 500_000
READ_BYTES = 65_536

_END_OF_FRAME = re.compile(rb"\xff\xd9(\r?\n|--)")  # of a JPEG in a camera's stream, where one frame is enough
_FAILURES = (OSError, ValueError, http.client.HTTPException, exceptions.HTTPError, sockets.ResponseTooLarge)
_TIME_OUTS = (TimeoutError, exceptions.TimeoutError)


class Fetcher:
    """Safe to share between threads. It keeps connections open, but no cookies, and uses no proxy."""

    def __init__(
        self,
        contact_url: str = "",
        allowed_networks: Sequence[str] = (),
        max_bytes: int = MAX_BODY_BYTES,
        max_seconds: float = MAX_REPLY_SECONDS,
    ) -> None:
        contact = f" (+{quote(contact_url.strip(), safe=string.punctuation)})" if contact_url else ""
        self._headers = {
            "User-Agent": f"{ROBOTS_TOKEN}/1.0{contact}",
            "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
            "Accept-Encoding": "gzip, deflate",
        }
        self._adapter = GuardedAdapter(AddressGuard(allowed_networks))
        self._max_bytes = max_bytes
        self._max_seconds = max_seconds

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._adapter.close()

    def get(
        self,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        max_bytes: int | None = None,
        truncate: bool = False,
        want: Callable[[str], bool] | None = None,
    ) -> Response:
        """Make one request. Any status is a Response; the lack of a usable one raises FetchError.

        A body over `max_bytes` is refused or, with `truncate`, cut. `want` is given the content type of a successful
        reply, and says whether to download its body. With any other status the status is the answer, so only the
        start of the body is read, and a fault in it is no failure.
        """
        parsed = _parsed(url)
        host = parsed.hostname.strip("[]")
        limit = self._max_bytes if max_bytes is None else max_bytes
        # Twice the limit leaves room for the framing of small chunks.
        allowance = sockets.ReadBudget(time.monotonic() + self._max_seconds, 2 * limit + MAX_HEADER_BYTES)
        sent = {"Host": parsed.host, **self._headers}
        sent.update((name.title(), escaped_header(value)) for name, value in (headers or {}).items())
        try:
            response = self._adapter.ask(parsed.origin, parsed.pathname + parsed.search, sent, allowance)
        except _FAILURES as error:
            raise self._explained(_first_cause(error), host) from error
        try:
            head = Response(url, response.status, response.headers)
            if want and _succeeded(response) and not want(head.content_type):
                return Response(url, head.status, head.headers, skipped=True)
            body, finished = self._download(response, host, limit, truncate)
            return Response(url, head.status, head.headers, body, truncated=not finished)
        finally:
            response.close()  # and its connection too, unless a whole body has sent that back to the pool
            response.release_conn()

    def _download(self, response: HTTPResponse, host: str, limit: int, truncate: bool) -> tuple[bytes, bool]:
        """The body, and whether that is all of it."""
        if not _succeeded(response):
            limit, truncate = min(limit, MAX_ERROR_PAGE_BYTES), True
        if not truncate and (response.length_remaining or 0) > limit:
            raise _too_large(limit)
        body = bytearray()
        try:
            while len(body) <= limit and (piece := response.read1(READ_BYTES, decode_content=True)):
                body += piece
                if (
                    truncate
                    and _is_endless(response)
                    and _END_OF_FRAME.search(body, max(0, len(body) - len(piece) - 3))
                ):
                    return bytes(body[:limit]), False
        except _FAILURES as error:
            if not _succeeded(response) or (truncate and body and _is_endless(response)):
                return bytes(body), False
            raise self._explained(error, host) from error
        if len(body) <= limit:
            return bytes(body), True
        if not truncate:
            raise _too_large(limit)
        return bytes(body[:limit]), False

    def _explained(self, error: BaseException, host: str) -> FetchError:
        if isinstance(error, _TIME_OUTS):
            return FetchError(
                f"{host} took more than {self._max_seconds:g} seconds to reply.", transient=True, cause=UrlCause.TIMEOUT
            )
        if isinstance(error, ssl.SSLCertVerificationError):
            return FetchError(
                f"The certificate of {host} cannot be trusted: {error.verify_message.rstrip('.')}.", cause=UrlCause.TLS
            )
        if isinstance(error, ssl.SSLError):
            return FetchError(f"A secure connection to {host} could not be made.", transient=True, cause=UrlCause.TLS)
        if isinstance(error, exceptions.DecodeError):
            return FetchError(f"{host} sent a compressed reply that is damaged.")
        if isinstance(error, OSError | exceptions.ProtocolError | exceptions.SSLError):
            return FetchError(f"{host} closed the connection before its reply was complete.", transient=True)
        return FetchError(f"{host} did not answer as a web server should.")


def _parsed(url: str) -> ada_url.URL:
    with suppress(ValueError):
        if (parsed := ada_url.URL(url)).protocol in ("http:", "https:"):
            return parsed
    raise FetchError(
        "Only web addresses that begin with http:// or https:// can be fetched.", cause=UrlCause.BAD_ADDRESS
    )


def _first_cause(error: BaseException) -> BaseException:
    """What went wrong at the socket, without the wrappings of requests and urllib3."""
    while isinstance(error, requests.RequestException | exceptions.HTTPError) and error.__context__:
        error = error.__context__
    return error


def _succeeded(response: HTTPResponse) -> bool:
    return 200 <= response.status < 300


def _is_endless(response: HTTPResponse) -> bool:
    """A camera's stream has no end to wait for, so whatever came in the time is its body."""
    return response.headers.get("Content-Type", "").lower().startswith("multipart/x-mixed-replace")


def _too_large(limit: int) -> FetchError:
    size = f"{limit / 1e6:.3g} MB" if limit >= 1e6 else f"{limit:,} bytes"
    return FetchError(f"The file is larger than the limit of {size}.", cause=UrlCause.TOO_LARGE)
