"""Single requests to the web, bounded in time and size. Delays, retries and redirects are the caller's business."""

import http.client
import re
import ssl
import string
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Self
from urllib.parse import quote

import ada_url
import requests
from urllib3 import HTTPResponse, exceptions

from canon.proxy import parse_proxy
from canon.url_causes import UrlCause
from crawler.fetching import sockets
from crawler.fetching.connections import GuardedAdapter
from crawler.fetching.errors import FetchError
from crawler.fetching.guard import AddressGuard
from crawler.fetching.intermediates import MAX_CERTIFICATE_BYTES, Intermediates, lacks_issuer
from crawler.fetching.response import ROBOTS_TOKEN, Response, escaped_header
from crawler.fetching.spool import Spool

__all__ = ["MAX_BODY_BYTES", "MAX_REPLY_SECONDS", "ROBOTS_TOKEN", "FetchError", "Fetcher", "Response"]

MAX_BODY_BYTES = 50_000_000
MAX_REPLY_SECONDS = 60.0
MAX_ERROR_PAGE_BYTES = 100_000
MAX_HEADER_BYTES = 500_000
READ_BYTES = 65_536
MAX_CERTIFICATE_SECONDS = 10.0
MAX_CERTIFICATE_REDIRECTS = 2

_END_OF_FRAME = re.compile(rb"\xff\xd9(\r?\n|--)")  # of a JPEG in a camera's stream, where one frame is enough
_FAILURES = (OSError, ValueError, http.client.HTTPException, exceptions.HTTPError, sockets.ResponseTooLarge)
_TIME_OUTS = (TimeoutError, exceptions.TimeoutError)


class Fetcher:
    """Safe to share between threads. It keeps connections open, but no cookies."""

    def __init__(
        self,
        contact_url: str = "",
        allowed_networks: Sequence[str] = (),
        max_bytes: int = MAX_BODY_BYTES,
        max_seconds: float = MAX_REPLY_SECONDS,
        proxy_url: str = "",
    ) -> None:
        contact = f" (+{quote(contact_url.strip(), safe=string.punctuation)})" if contact_url else ""
        self._headers = {
            "User-Agent": f"{ROBOTS_TOKEN}/1.0{contact}",
            "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
            "Accept-Encoding": "gzip, deflate",
        }
        self._adapter = GuardedAdapter(AddressGuard(allowed_networks), parse_proxy(proxy_url) if proxy_url else None)
        self._intermediates = Intermediates()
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
        limit = self._max_bytes if max_bytes is None else max_bytes
        return self._get(url, time.monotonic() + self._max_seconds, limit, headers, truncate=truncate, want=want)

    def post(self, url: str, body: bytes, *, headers: Mapping[str, str] | None = None) -> Response:
        """As `get`, for a service that the operator set. The crawler never posts to the web."""
        return self._get(url, time.monotonic() + self._max_seconds, self._max_bytes, headers, posted=body)

    def _get(
        self,
        url: str,
        deadline: float,
        limit: int,
        headers: Mapping[str, str] | None = None,
        *,
        truncate: bool = False,
        want: Callable[[str], bool] | None = None,
        posted: bytes | None = None,
    ) -> Response:
        parsed = _parsed(url)
        host = parsed.hostname.strip("[]")
        # Twice the limit leaves room for the framing of small chunks.
        allowance = sockets.ReadBudget(deadline, 2 * limit + MAX_HEADER_BYTES)
        sent = {"Host": parsed.host, **self._headers}
        sent.update((name.title(), escaped_header(value)) for name, value in (headers or {}).items())
        try:
            response = self._ask(parsed, sent, allowance, posted)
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

    def _ask(
        self, url: ada_url.URL, headers: Mapping[str, str], allowance: sockets.ReadBudget, body: bytes | None
    ) -> HTTPResponse:
        """If the server leaves out an intermediate certificate, fetch that and ask again."""
        ask = partial(self._adapter.ask, url.origin, url.pathname + url.search, headers, allowance, body=body)
        if remembered := self._intermediates.context_for(url.origin):
            try:
                return ask(remembered)
            except requests.exceptions.SSLError:
                self._intermediates.forget(url.origin)  # it may have a new certificate
        try:
            return ask()
        except requests.exceptions.SSLError as error:
            if not lacks_issuer(_first_cause(error)):
                raise
            refusal = error
        certificate = self._adapter.certificate_of(url.hostname.strip("[]"), int(url.port or 443), allowance)
        download = partial(self._certificate_at, min(allowance.deadline, time.monotonic() + MAX_CERTIFICATE_SECONDS))
        if not (completed := self._intermediates.complete(url.origin, certificate, download)):
            raise refusal
        return ask(completed)

    def _certificate_at(self, deadline: float, url: str) -> bytes:
        """Empty if there is none to be had. Raises FetchError if it is worth asking again later."""
        later = FetchError(
            "The site's certificate is incomplete, and the rest could not be fetched.",
            transient=True,
            cause=UrlCause.TLS,
        )
        for _ in range(MAX_CERTIFICATE_REDIRECTS + 1):
            try:
                reply = self._get(url, deadline, MAX_CERTIFICATE_BYTES)
            except FetchError as error:
                if error.transient:
                    raise later from error
                break
            if reply.status >= http.client.INTERNAL_SERVER_ERROR:
                raise later
            if not (url := reply.location or "").startswith("http://"):
                return reply.body
        return b""

    def _download(self, response: HTTPResponse, host: str, limit: int, truncate: bool) -> tuple[bytes, bool]:
        """The body, and whether that is all of it."""
        if not _succeeded(response):
            limit, truncate = min(limit, MAX_ERROR_PAGE_BYTES), True
        if not truncate and (response.length_remaining or 0) > limit:
            raise _too_large(limit)
        is_stream, tail = truncate and _is_endless(response), b""
        with Spool() as body:
            try:
                while body.size <= limit and (piece := response.read1(READ_BYTES, decode_content=True)):
                    body.write(piece)
                    if is_stream and _END_OF_FRAME.search(tail := tail[-3:] + piece):
                        return body.read(limit), False
            except _FAILURES as error:
                if not _succeeded(response) or (is_stream and body.size):
                    return body.read(limit), False
                raise self._explained(error, host) from error
            if body.size > limit and not truncate:
                raise _too_large(limit)
            return body.read(limit), body.size <= limit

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
