"""The proxy for outbound requests. It is read from the environment, so that code with no Django can ask for it."""

import os
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit
from urllib.request import proxy_bypass

THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True, slots=True)
class Proxy:
    host: str
    port: int
    headers: dict[str, str] = field(repr=False)  # the credentials, if it has any


def proxy_url() -> str:
    return os.environ.get("KB_PROXY_URL", "").strip()


def service_proxy_url(service_url: str) -> str:
    """Empty for a service that is reached directly: one on this machine, or one that NO_PROXY lists."""
    host = urlsplit(service_url).hostname or ""
    return "" if not proxy_url() or host in THIS_MACHINE or proxy_bypass(host) else proxy_url()


def service_proxies(service_url: str) -> dict[str, str]:
    """The same, as the `proxies` argument of requests."""
    url = service_proxy_url(service_url)
    return {"http": url, "https": url} if url else {"no_proxy": "*"}


def parse_proxy(url: str) -> Proxy:
    """Raises ValueError unless it is like http://user:password@host:port."""
    parts = urlsplit(url)
    if parts.scheme != "http" or not parts.hostname or parts.path.strip("/") or parts.query or parts.fragment:
        raise ValueError("not the address of an HTTP proxy")
    if parts.port == 0 or " " in parts.hostname:
        raise ValueError("not a host and port")
    credentials = unquote(f"{parts.username}:{parts.password or ''}").encode()
    headers = {"Proxy-Authorization": "Basic " + b64encode(credentials).decode()} if parts.username else {}
    return Proxy(parts.hostname, parts.port or 80, headers)
