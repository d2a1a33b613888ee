"""Large bodies wait on disk until there is room for them."""

from concurrent.futures import ThreadPoolExecutor, wait

from crawler.fetching.client import Fetcher
from crawler.fetching.spool import BodyBudget
from tests.web import LOOPBACK

LARGE = bytes(range(256)) * 4000


def test_a_large_body_waits_for_room_and_a_small_one_does_not(site, tmp_path):
    large, small = site.serve("/large", LARGE), site.serve("/small", b"small")
    budget = BodyBudget(len(LARGE) + 1, tmp_path)

    def fetch(url):
        with budget.hold():
            return fetcher.get(url).body

    with Fetcher("", LOOPBACK) as fetcher, ThreadPoolExecutor() as threads:
        with budget.hold():
            assert fetcher.get(large).body == LARGE
            second = threads.submit(fetch, large)
            assert threads.submit(fetch, small).result(10) == b"small"
            assert not wait([second], 0.3).done
        assert second.result(10) == LARGE
    assert not any(path.is_file() for path in tmp_path.iterdir())


def test_one_page_may_pass_the_budget_rather_than_wait_for_ever(site, tmp_path):
    url = site.serve("/large", LARGE)
    with Fetcher("", LOOPBACK) as fetcher, BodyBudget(1, tmp_path).hold():
        assert [fetcher.get(url).body, fetcher.get(url).body] == [LARGE, LARGE]
