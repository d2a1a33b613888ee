"""Makes requests speak over sockets that the guard has passed, within each request's allowance."""

import http.client
import ssl
import time
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from requests.structures import CaseInsensitiveDict
from urllib3 import HTTPConnectionPool, HTTPResponse
from urllib3.connection import HTTPConnection

from canon.proxy import Proxy
from crawler.fetching import proxying, sockets
from crawler.fetching.guard import AddressGuard

MAX_IDLE_CONNECTIONS = 200
# Routers forget a quiet connection without a word, and a request sent down it would wait out its whole time.
MAX_IDLE_SECONDS = 30.0


@dataclass(slots=True)
class _RequestState:
    guard: AddressGuard
    allowance: sockets.ReadBudget
    target: str
    has_dialled: bool = False
    proxy: Proxy | None = None
    tls: ssl.SSLContext | None = None


_current = ContextVar[_RequestState]("request")  # requests has no other way to hand a value down to a connection


class GuardedAdapter(HTTPAdapter):
    """Used with no Session, whose cookies, proxies and reading of redirects' bodies are all unwanted.

    It keeps one connection for each origin, since a polite crawler never asks a host for two things at once.
    """

    def __init__(self, guard: AddressGuard, proxy: Proxy | None = None) -> None:
        super().__init__(pool_connections=MAX_IDLE_CONNECTIONS, pool_maxsize=1)
        self.poolmanager.pool_classes_by_scheme = {"http": _Pool, "https": _SecurePool}
        self._guard, self._proxy = guard, proxy

    def ask(
        self,
        origin: str,
        target: str,
        headers: Mapping[str, str],
        allowance: sockets.ReadBudget,
        tls: ssl.SSLContext | None = None,
        body: bytes | None = None,
    ) -> HTTPResponse:
        """Send a GET, or a POST if there is a body, and read the reply as far as the end of its headers."""
        request = requests.PreparedRequest()
        request.method, request.url, request.headers = "GET", origin + target, CaseInsensitiveDict(headers)
        if body is not None:
            request.method, request.body, request.headers["Content-Length"] = "POST", body, str(len(body))
        if self._proxy and origin.startswith("http:"):
            # Many proxies open tunnels to port 443 only, so plain HTTP is handed to the proxy as it is.
            target = origin + target
            request.headers.update(self._proxy.headers)
        _current.set(state := _RequestState(self._guard, allowance, target, proxy=self._proxy, tls=tls))
        while True:
            try:
                response: HTTPResponse = self.send(request, stream=True, timeout=allowance.seconds_left()).raw
                return response
            except requests.ConnectionError:
                # A server may close an idle connection just as we use it, which says nothing about this URL.
                if state.has_dialled or allowance.received:
                    raise

    def certificate_of(self, host: str, port: int, allowance: sockets.ReadBudget) -> bytes:
        sock = proxying.open_stream(host, port, self._guard, allowance, self._proxy)
        return sockets.unverified_certificate(sock, host, allowance)

    def get_connection_with_tls_context(self, request: requests.PreparedRequest, *_: Any, **__: Any) -> Any:
        return self.poolmanager.connection_from_url(str(request.url))

    def cert_verify(self, *_: Any, **__: Any) -> None:
        """`sockets.secure` verifies every certificate, without loading the authorities again for each host."""


class _FinalResponse(http.client.HTTPResponse):
    """The standard library passes over 100 Continue, but would take 103 Early Hints for the reply itself."""

    def _read_status(self) -> tuple[str, int, str]:
        version, status, reason = super()._read_status()  # type: ignore[misc]
        return version, HTTPStatus.CONTINUE if status < HTTPStatus.OK else status, reason


class _Connection(HTTPConnection):
    response_class = _FinalResponse
    is_secure = False
    _used_at = 0.0

    def connect(self) -> None:
        state = _current.get()
        state.has_dialled = True
        if state.proxy and not self.is_secure:
            self.sock = proxying.connect_to_proxy(self.host, state.guard, state.allowance, state.proxy)
            return
        sock = proxying.open_stream(self.host, self.port, state.guard, state.allowance, state.proxy)
        self.sock = sockets.secure(sock, self.host, state.allowance, state.tls) if self.is_secure else sock

    @property
    def is_connected(self) -> bool:
        return time.monotonic() < self._used_at + MAX_IDLE_SECONDS and super().is_connected

    def putrequest(self, method: str, url: str, *options: Any, **named: Any) -> None:
        """Ask as a browser would. urllib3 escapes more, and a server that redirects back would make that a circle."""
        super().putrequest(method, _current.get().target, *options, **named)

    def getresponse(self) -> HTTPResponse:  # type: ignore[override]
        assert isinstance(self.sock, sockets.MeteredSocket)
        allowance = self.sock.allowance = _current.get().allowance
        response = super().getresponse()
        self._used_at = time.monotonic()
        # The standard library takes headers that break off for a whole reply with an empty body.
        if allowance.hung_up and response.status == HTTPStatus.OK:
            response.close()
            raise ConnectionResetError
        if response.status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED and _current.get().proxy and not self.is_secure:
            response.close()
            raise proxying.refusal(self.host, response.status)
        return response


class _SecureConnection(_Connection):
    is_secure = True


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(HTTPConnectionPool):
    scheme = "https"
    ConnectionCls = _SecureConnection
