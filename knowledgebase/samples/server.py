"""Serves the sample sites on loopback, from threads."""

import errno
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Event, Thread
from typing import Self

from knowledgebase.samples.responses import Publisher
from knowledgebase.samples.sites import SampleSite, load_sites

POLL_SECONDS = 0.05  # how soon a server notices that it should stop


class SampleWeb:
    """A context manager that serves each sample site at an address of its own.

    The sites are hosts 127.0.0.2, 127.0.0.3 and so on, all on `port`. Where loopback has only one address, as on macOS,
    they are on 127.0.0.1, at `port` and the ports after it. So the same `port` gives the same addresses, unless it is
    0, which takes any free ones. Entering raises OSError if an address is in use.
    """

    network = "127.0.0.0/8"

    def __init__(self, port: int = 0) -> None:
        self.sites = load_sites()
        self.origins: dict[str, str] = {}
        self._port = port
        self._running = ExitStack()

    def seeds(self, slug: str) -> list[str]:
        """Where a crawl for this topic starts. Its other sites are found by following links."""
        return [f"{self.origins[site.key]}/" for site in self.sites.values() if site.topic == slug and site.seed]

    def __enter__(self) -> Self:
        publisher = Publisher(self.sites, self.origins, closing=Event())
        with ExitStack() as stack:
            servers = [
                stack.enter_context(self._bind(number, site, publisher))
                for number, site in enumerate(self.sites.values())
            ]
            self.origins.update({server.site.key: server.origin for server in servers})
            for server in servers:
                Thread(target=server.serve_forever, args=(POLL_SECONDS,), daemon=True).start()
                stack.callback(server.shutdown)
            stack.callback(publisher.closing.set)
            self._running = stack.pop_all()
        return self

    def __exit__(self, *_exception: object) -> None:
        self._running.close()

    def _bind(self, number: int, site: SampleSite, publisher: Publisher) -> "SiteServer":
        try:
            return SiteServer(f"127.0.0.{number + 2}", self._port, site, publisher)
        except OSError as error:
            if error.errno != errno.EADDRNOTAVAIL:
                raise
        return SiteServer("127.0.0.1", self._port + number if self._port else 0, site, publisher)


class SiteServer(ThreadingTCPServer):
    """Not an HTTPServer, which looks up its own name in the DNS and can stall for seconds when offline."""

    allow_reuse_address = True
    daemon_threads = True

    def __init__(self, host: str, port: int, site: SampleSite, publisher: Publisher) -> None:
        super().__init__((host, port), Handler)
        self.site = site
        self.publisher = publisher
        self.origin = f"http://{host}:{self.server_address[1]}"


class Handler(BaseHTTPRequestHandler):
    server: SiteServer

    def handle(self) -> None:
        # Hanging up is how every viewer leaves a stream.
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        reply = self.server.publisher.reply(self.server.site, self.path.partition("?")[0])
        self.send_response(reply.status)
        self.send_header("Content-Type", reply.content_type)
        if isinstance(reply.body, bytes):
            self.send_header("Content-Length", str(len(reply.body)))
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.writelines([reply.body] if isinstance(reply.body, bytes) else reply.body)

    def do_HEAD(self) -> None:
        self.do_GET()

    def log_message(self, *_details: object, **_named: object) -> None:
        """Keep requests out of the demo's terminal."""
