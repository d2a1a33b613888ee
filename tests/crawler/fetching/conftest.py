import pytest

from crawler.fetching.client import Fetcher
from crawler.fetching.sockets import tls_context
from tests.certificates import issue
from tests.web import LOOPBACK


@pytest.fixture
def fetcher():
    with Fetcher(allowed_networks=LOOPBACK, max_bytes=100_000, max_seconds=20) as fetcher:
        yield fetcher


@pytest.fixture
def hasty():
    with Fetcher(allowed_networks=LOOPBACK, max_seconds=0.3) as fetcher:
        yield fetcher


@pytest.fixture
def root():
    """An authority that this process trusts."""
    authority = issue("Root")
    tls_context().load_verify_locations(cadata=authority.der)
    yield authority
    tls_context.cache_clear()
