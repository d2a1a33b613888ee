"""Connections through an HTTP proxy, with what the address guard can still check."""

import http.client
import time
from dataclasses import replace
from http import HTTPStatus

from canon.proxy import Proxy
from canon.url_causes import UrlCause
from crawler.fetching import sockets
from crawler.fetching.errors import FetchError
from crawler.fetching.guard import AddressGuard

MAX_LOOK_UP_SECONDS = 3.0  # behind a proxy there may be no resolver that answers

_ANYWHERE = AddressGuard(("0.0.0.0/0", "::/0"))  # the operator chose the proxy


def open_stream(
    host: str, port: int, guard: AddressGuard, allowance: sockets.ReadBudget, proxy: Proxy | None
) -> sockets.MeteredSocket:
    """A connection to a host: through a tunnel if there is a proxy, and otherwise direct."""
    if not proxy:
        return sockets.connect(host, port, guard, allowance)
    sock = connect_to_proxy(host, guard, allowance, proxy)
    target = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    headers = "".join(f"{name}: {value}\r\n" for name, value in {"Host": target, **proxy.headers}.items())
    try:
        sock.sendall(f"CONNECT {target} HTTP/1.1\r\n{headers}\r\n".encode())
        with http.client.HTTPResponse(sock, method="CONNECT") as reply:
            reply.begin()
    except (OSError, http.client.HTTPException, sockets.ResponseTooLarge):
        sock.close()
        raise _trouble(f"The proxy made no connection to {host}.") from None
    if reply.status != HTTPStatus.OK:
        sock.close()
        raise refusal(host, reply.status)
    return sock


def connect_to_proxy(
    host: str, guard: AddressGuard, allowance: sockets.ReadBudget, proxy: Proxy
) -> sockets.MeteredSocket:
    """The proxy may use any of the host's addresses, so the guard must pass all that this machine can find."""
    for address in _addresses(host, allowance):
        if not guard.permits(address):
            raise sockets.not_public(host, address)
    try:
        sock = sockets.connect(proxy.host, proxy.port, _ANYWHERE, allowance)
    except FetchError as error:
        # With no cause, so that a link check does not take it for the site's own absence.
        raise _trouble(f"The proxy in KB_PROXY_URL cannot be reached. {error}") from None
    sock.allowance = allowance
    return sock


def refusal(host: str, status: int) -> FetchError:
    if status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
        return _trouble("The proxy wants a valid user name and password in KB_PROXY_URL.")
    return _trouble(f"The proxy answered {status} when asked to connect to {host}.")


def _addresses(host: str, allowance: sockets.ReadBudget) -> list[str]:
    if host.endswith(".localhost"):
        return ["127.0.0.1"]
    brief = replace(allowance, deadline=min(allowance.deadline, time.monotonic() + MAX_LOOK_UP_SECONDS))
    try:
        return [target[0] for *_, target in sockets.look_up(host, 0, brief)]
    except FetchError as error:
        if error.unreachable:
            return []
        raise


def _trouble(message: str) -> FetchError:
    return FetchError(message, unreachable=True, cause=UrlCause.PROXY)
