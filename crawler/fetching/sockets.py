"""Sockets that reach only permitted addresses, and stop when a reply has had its time or its bytes."""

import socket
import ssl
import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache
from typing import Any, cast

import certifi

from canon.url_causes import UrlCause
from crawler.fetching.errors import FetchError
from crawler.fetching.guard import AddressGuard

MAX_CONNECT_SECONDS = 10.0
MAX_ADDRESSES_TRIED = 4
# Python's own choice, and last what Chromium accepts besides: CBC with SHA-1, and RSA key exchange.
CIPHERS = (
    "@SECLEVEL=2:ECDHE+AESGCM:ECDHE+CHACHA20:ECDHE+AES:DHE+AES:kRSA+AESGCM:AES128-SHA:AES256-SHA:!aNULL:!aDSS:!AESCCM"
)


class ResponseTooLarge(Exception):
    """A server sent more bytes than a reply of the permitted size can need."""


@dataclass(slots=True)
class ReadBudget:
    """What one request may spend, from looking up the name to the last byte of the body."""

    deadline: float
    max_wire_bytes: int
    received: int = 0
    hung_up: bool = False

    def seconds_left(self) -> float:
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError
        return left


class MeteredSocket(socket.socket):
    """A socket's own time-out starts afresh with each read, so a server that drips bytes would never meet it."""

    allowance: ReadBudget

    def recv_into(self, *args: Any, **kwargs: Any) -> int:
        self.settimeout(self.allowance.seconds_left())
        count = super().recv_into(*args, **kwargs)
        self.allowance.received += count
        self.allowance.hung_up = not count
        if self.allowance.received > self.allowance.max_wire_bytes:
            raise ResponseTooLarge
        return count


class _MeteredTlsSocket(MeteredSocket, ssl.SSLSocket):
    pass


def connect(host: str, port: int, guard: AddressGuard, allowance: ReadBudget) -> MeteredSocket:
    """Connect to the very address that the guard passed, so that a second look-up cannot give another."""
    found = look_up(host, port, allowance)
    permitted = [(family, target) for family, *_, target in found if guard.permits(target[0])]
    if not permitted:
        raise not_public(host, found[0][-1][0])
    # IPv4 goes first, because a machine with a broken IPv6 route would spend all its tries waiting.
    permitted.sort(key=lambda candidate: candidate[0] != socket.AF_INET)
    failures = []
    for family, target in permitted[:MAX_ADDRESSES_TRIED]:
        try:
            return _dial(family, target, allowance)
        except OSError as error:
            failures.append(error)
    refused = isinstance(failures[0], ConnectionRefusedError)
    message = f"{host} {'refused the connection' if refused else 'did not answer'}."
    raise FetchError(message, unreachable=True) from failures[0]


def not_public(host: str, address: str) -> FetchError:
    return FetchError(
        f"{host} is not on the public internet (its address is {address}). "
        "Whoever hosts this installation can allow it with KB_ALLOWED_NETWORKS.",
        cause=UrlCause.PRIVATE_ADDRESS,
    )


def secure(
    sock: MeteredSocket, host: str, allowance: ReadBudget, context: ssl.SSLContext | None = None
) -> MeteredSocket:
    """Start TLS. Unlike reading, the handshake counts its time-out from its own start."""
    with sock:
        sock.settimeout(allowance.seconds_left())
        return cast(MeteredSocket, (context or tls_context()).wrap_socket(sock, server_hostname=host))


def unverified_certificate(sock: MeteredSocket, host: str, allowance: ReadBudget) -> bytes:
    """The certificate that a server shows. The socket is then closed, with nothing sent on it."""
    context = new_tls_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with secure(sock, host, allowance, context) as secured:
        return cast(ssl.SSLSocket, secured).getpeercert(binary_form=True) or b""


@cache
def tls_context() -> ssl.SSLContext:
    """Trusts the machine's own authorities, and Mozilla's for machines that have none."""
    context = new_tls_context()
    context.load_default_certs()
    context.load_verify_locations(certifi.where())
    return context


def new_tls_context() -> ssl.SSLContext:
    """It checks the name and the chain, which must end in a self-signed root. It trusts nobody yet."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.set_ciphers(CIPHERS)
    context.sslsocket_class = _MeteredTlsSocket
    return context


def _dial(family: int, target: Any, allowance: ReadBudget) -> MeteredSocket:
    sock = MeteredSocket(family, socket.SOCK_STREAM)
    try:
        sock.settimeout(min(MAX_CONNECT_SECONDS, allowance.seconds_left()))
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        sock.connect(target)
    except OSError:
        sock.close()
        raise
    return sock


def look_up(host: str, port: int, allowance: ReadBudget) -> list[Any]:
    """The resolver takes no time-out, so it runs in a thread that can be left behind."""
    answer: Future[list[Any]] = Future()

    def ask() -> None:
        try:
            answer.set_result(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        except (OSError, UnicodeError) as error:
            answer.set_exception(error)

    threading.Thread(target=ask, name="resolver", daemon=True).start()
    try:
        return answer.result(allowance.seconds_left())
    except UnicodeError as error:
        raise FetchError(f"{host} is not a possible name for a host.", cause=UrlCause.BAD_ADDRESS) from error
    except OSError as error:
        raise FetchError(f"The name {host} could not be found.", unreachable=True) from error
