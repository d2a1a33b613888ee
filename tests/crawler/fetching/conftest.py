import socket

import pytest

from crawler.fetching.client import Fetcher
from tests.web import LOOPBACK, Site


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """A fake resolver: a table of names. It gives only loopback addresses, so no fault can send a packet elsewhere."""
    table: dict[str, list[str]] = {}

    def getaddrinfo(host, port, *_, **__):
        found = [ip for ip in table.get(host, [host]) if ip.startswith("127.") and ip.replace(".", "").isdigit()]
        if not found:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", (ip, port)) for ip in found]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return table


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def fetcher():
    with Fetcher(allowed_networks=LOOPBACK, max_bytes=100_000, max_seconds=20) as fetcher:
        yield fetcher


@pytest.fixture
def hasty():
    with Fetcher(allowed_networks=LOOPBACK, max_seconds=0.3) as fetcher:
        yield fetcher
