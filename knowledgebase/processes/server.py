"""The web server."""

import errno
import gc
import socket
import threading
import time
from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from django.core.management.base import CommandError
from waitress import create_server

from canon.allocator import return_free_memory, use_one_heap
from knowledgebase.web.application import site_application
from knowledgebase.web.limits import max_upload_bytes
from knowledgebase.web.threads import THREADS

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8000
STALLED_SECONDS = 60  # a client that reads nothing for so long is dropped
TRIM_SECONDS = 5
MAX_HEADER_BYTES = 64_000  # with the address, which may hold a query of 500 words


def add_port_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=_port, default=DEFAULT_PORT, metavar="N", help=f"default {DEFAULT_PORT}")


def listen(host: str, port: int) -> Any:
    """A server that accepts connections at once, and answers them from its `run` until interrupted."""
    use_one_heap()
    try:
        server = create_server(
            site_application(),
            host=host,
            port=port,
            threads=THREADS,
            ident="knowledgebase",
            max_request_header_size=MAX_HEADER_BYTES,
            max_request_body_size=max_upload_bytes(),
            clear_untrusted_proxy_headers=False,  # knowledgebase.web.proxies does, and knows ranges of addresses
        )
    except ValueError:
        raise CommandError(f"“{host}” is not an address of this machine.") from None
    except OSError as error:
        advice = " Choose another with --port." if error.errno in (errno.EADDRINUSE, errno.EACCES) else ""
        raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}.{advice}") from None
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # on Linux. Waitress itself never gives up on a reply that is under way
        stalled = (socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * STALLED_SECONDS)
        server.adj.socket_options = [*server.adj.socket_options, stalled]
    gc.freeze()  # garbage collection pauses all requests, and is shorter if it skips the code that is loaded
    threading.Thread(target=_keep_trimming, name="trim", daemon=True).start()
    return server


def _keep_trimming() -> None:
    """An index's build, or a request that reads many rows, needs tens of megabytes only for a while."""
    while True:
        time.sleep(TRIM_SECONDS)
        return_free_memory()


def _port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**16:
        raise ArgumentTypeError(f"“{text}” is not a port from 1 to {2**16 - 1}")
    return int(text)
