"""HTTP connections, and the idle ones that are kept for the next request."""

import http.client
import threading
import time
from collections.abc import Mapping
from http import HTTPStatus
from typing import NamedTuple

from urllib3 import HTTPResponse
from urllib3.connection import HTTPConnection

from crawler.fetching.sockets import Allowance, MeteredSocket

MAX_IDLE_CONNECTIONS = 200
# Routers forget a quiet connection without a word, and a request sent down it would wait out its whole time.
MAX_IDLE_SECONDS = 30.0


class Origin(NamedTuple):
    host: str
    port: int
    tls: bool


class _FinalResponse(http.client.HTTPResponse):
    """The standard library passes over 100 Continue, but would take 103 Early Hints for the reply itself."""

    def _read_status(self) -> tuple[str, int, str]:
        version, status, reason = super()._read_status()  # type: ignore[misc]
        return version, HTTPStatus.CONTINUE if status < HTTPStatus.OK else status, reason


class Connection(HTTPConnection):
    """Speaks HTTP over a socket that the guard has passed, and never opens one of its own."""

    auto_open = 0
    response_class = _FinalResponse

    def __init__(self, origin: Origin, sock: MeteredSocket) -> None:
        super().__init__(origin.host, origin.port)
        self.origin = origin
        self.sock = self._metered = sock

    def ask(self, target: str, headers: Mapping[str, str], allowance: Allowance) -> HTTPResponse:
        """Send a request, and read the reply as far as the end of its headers. A failure closes the connection."""
        self._metered.allowance = allowance
        try:
            self.timeout = allowance.seconds_left()
            self.request("GET", target, headers=headers, preload_content=False)
            response = self.getresponse()
            # The standard library takes headers that break off for a whole reply with an empty body.
            if allowance.hung_up and response.status == HTTPStatus.OK:
                response.close()
                raise ConnectionResetError
            return response
        except BaseException:
            self.close()
            raise


class IdleConnections:
    """One connection for each origin, since a polite crawler never asks a host for two things at once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: dict[Origin, tuple[Connection, float]] = {}

    def take(self, origin: Origin) -> Connection | None:
        with self._lock:
            connection, expiry = self._idle.pop(origin, (None, 0.0))
        if connection is None or (time.monotonic() < expiry and connection.is_connected):
            return connection
        connection.close()
        return None

    def keep(self, connection: Connection) -> None:
        now = time.monotonic()
        with self._lock:
            self._drop(connection.origin)
            self._idle[connection.origin] = (connection, now + MAX_IDLE_SECONDS)
            while self._idle:
                oldest, (_, expiry) = next(iter(self._idle.items()))
                if len(self._idle) <= MAX_IDLE_CONNECTIONS and now < expiry:
                    break
                self._drop(oldest)

    def close(self) -> None:
        with self._lock:
            for origin in list(self._idle):
                self._drop(origin)

    def _drop(self, origin: Origin) -> None:
        if origin in self._idle:
            self._idle.pop(origin)[0].close()
