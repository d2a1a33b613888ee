"""A real web server on loopback, which tests tell how to behave and how to misbehave.

with Site() as site:
    site.serve("/", "<title>Home</title>")
    site.handle("/calendar/", lambda request: f"<a href='{request.path}next/'>Next</a>")
    site.handle("/busy", lambda request: Response(status=503, headers={"Retry-After": "5"}))
    site.handle("/cut", lambda request: [b"HTTP/1.1 200 OK\\r\\nContent-Length: 9\\r\\n\\r\\n", b"half"])
"""

import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Self
from urllib.parse import parse_qsl

HTML = "text/html; charset=utf-8"
LOOPBACK = ("127.0.0.0/8",)


@dataclass
class Request:
    """`path` includes the query. `start` and `end` are from time.monotonic(). `port` tells connections apart."""

    method: str
    path: str
    headers: Message
    body: bytes
    port: int
    start: float
    end: float

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.path.partition("?")[2]))


@dataclass(frozen=True)
class Response:
    body: str | bytes = ""
    status: int = 200
    headers: Mapping[str, str] | None = None
    content_type: str = HTML

    def __bytes__(self) -> bytes:
        body = self.body.encode() if isinstance(self.body, str) else self.body
        headers = {"Content-Type": self.content_type, "Content-Length": str(len(body)), **(self.headers or {})}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items() if value)
        return f"HTTP/1.1 {self.status} Test\r\n{lines}\r\n".encode() + body


# A handler gives a Response, a page, or raw bytes in pieces: each is sent as it comes, and then the connection closes.
Handler = Callable[[Request], Response | str | bytes | Iterable[bytes]]


class Site:
    """Any address in 127.0.0.0/8 serves as another host."""

    def __init__(self, host: str = "127.0.0.1", tls: ssl.SSLContext | None = None) -> None:
        self.host = host
        self.requests: list[Request] = []
        self._tls = tls
        self._pages: dict[str, Response] = {}
        self._handlers: dict[str, Handler] = {}
        self._stopping = threading.Event()
        self._server = _Server(self)
        self.port: int = self._server.server_address[1]
        self._thread = threading.Thread(target=self._accept, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        with suppress(OSError):
            socket.create_connection((self.host, self.port)).close()
        self._thread.join()
        self._server.server_close()
        self.hang_up()

    def url(self, path: str = "/") -> str:
        return f"{'https' if self._tls else 'http'}://{self.host}:{self.port}{path}"

    def serve(
        self,
        path: str,
        body: str | bytes = "",
        status: int = 200,
        headers: Mapping[str, str] | None = None,
        content_type: str = HTML,
    ) -> str:
        """Answer this path, with any query unless it has one. Returns its address."""
        self._pages[path] = Response(body, status, headers, content_type)
        return self.url(path)

    def handle(self, path_or_prefix: str, handler: Handler) -> str:
        """Answer each path that begins so, unless `serve` or a longer prefix does. Returns the address."""
        self._pages.pop(path_or_prefix, None)
        self._handlers[path_or_prefix] = handler
        return self.url(path_or_prefix)

    @property
    def paths(self) -> list[str]:
        """What has been asked for, in order."""
        return [request.path for request in self.requests]

    def pause(self, seconds: float) -> None:
        """Sleep in a handler, but no longer than the site lives."""
        self._stopping.wait(seconds)

    def hang_up(self) -> None:
        """Close every open connection."""
        for connection in list(self._server.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _accept(self) -> None:
        while not self._stopping.is_set():
            self._server.handle_request()

    def _answer(self, request: Request) -> Response | Iterable[bytes]:
        if page := self._pages.get(request.path) or self._pages.get(request.path.partition("?")[0]):
            return page
        prefixes = [prefix for prefix in list(self._handlers) if request.path.startswith(prefix)]
        if not prefixes:
            return Response("<title>Not found</title>", 404)
        answer = self._handlers[max(prefixes, key=len)](request)
        return Response(answer) if isinstance(answer, str | bytes) else answer


def closed_port_url(host: str = "127.0.0.1") -> str:
    """An address on loopback where nothing listens."""
    with Site(host) as site:
        return site.url()


class _Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, site: Site) -> None:
        self.site = site
        self.connections: set[socket.socket] = set()
        super().__init__((site.host, 0), _Exchange)

    def finish_request(self, request, client_address) -> None:
        tls = self.site._tls
        with suppress(OSError), tls.wrap_socket(request, server_side=True) if tls else request as connection:
            self.connections.add(connection)
            try:
                super().finish_request(connection, client_address)
            finally:
                self.connections.discard(connection)


class _Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        now = time.monotonic()
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, body, self.client_address[1], start=now, end=now)
        self.server.site.requests.append(request)
        answer = self.server.site._answer(request)
        self.close_connection = self.close_connection or not isinstance(answer, Response)
        for piece in [bytes(answer)] if isinstance(answer, Response) else answer:
            # Stamped before the write, so that a client which has its reply never sees a request without its end.
            request.end = time.monotonic()
            self.wfile.write(piece)

    do_POST = do_PUT = do_GET  # noqa: N815

    def log_message(self, *_: object) -> None:
        """Requests are kept in `Site.requests` instead."""
