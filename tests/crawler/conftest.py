import socket

import pytest

from crawler.reading import tesseract
from tests.conftest import unavailable
from tests.web import Site


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """A fake resolver: a table of names. It gives only loopback addresses, so no fault can send a packet elsewhere."""
    table = {"localhost": ["127.0.0.1"]}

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
def with_tesseract():
    if not tesseract.is_installed():
        unavailable("tesseract on the PATH")
