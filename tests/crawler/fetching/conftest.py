import pytest

from crawler.fetching.client import Fetcher
from tests.web import LOOPBACK


@pytest.fixture
def fetcher():
    with Fetcher(allowed_networks=LOOPBACK, max_bytes=100_000, max_seconds=20) as fetcher:
        yield fetcher


@pytest.fixture
def hasty():
    with Fetcher(allowed_networks=LOOPBACK, max_seconds=0.3) as fetcher:
        yield fetcher
