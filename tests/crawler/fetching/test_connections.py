import gzip

import pytest

from crawler.fetching import connections
from crawler.fetching.client import Fetcher, FetchError
from tests.web import LOOPBACK, Site


def connections_to(site) -> int:
    return len({request.port for request in site.requests})


def test_one_connection_serves_many_requests(site, fetcher):
    site.serve("/page", "Oak")
    site.serve("/packed", gzip.compress(b"Oak"), headers={"Content-Encoding": "gzip"})
    site.serve("/chunks", "3\r\nOak\r\n0\r\n\r\n", headers={"Transfer-Encoding": "chunked", "Content-Length": ""})
    site.serve("/same", status=304)
    bodies = [fetcher.get(site.url(path)).body[:3] for path in ("/page", "/packed", "/chunks", "/same", "/no", "/page")]
    assert bodies == [b"Oak", b"Oak", b"Oak", b"", b"<ti", b"Oak"]
    assert connections_to(site) == 1


def test_a_connection_that_the_server_closed_meanwhile_costs_nothing(site, fetcher):
    url = site.serve("/", "Oak")
    fetcher.get(url)
    site.hang_up()
    assert fetcher.get(url).body == b"Oak"


def test_a_connection_that_closes_just_as_it_is_used_costs_nothing(site, fetcher):
    answers = iter(["first", [], "second"])
    url = site.handle("/", lambda request: next(answers))
    assert [fetcher.get(url).body, fetcher.get(url).body] == [b"first", b"second"]


def test_a_request_whose_reply_had_begun_is_not_sent_again(site, fetcher):
    fetcher.get(site.url())
    with pytest.raises(FetchError):
        fetcher.get(site.handle("/cut", lambda request: [b"HTTP/1.1 200 OK\r\nContent-"]))
    assert site.paths == ["/", "/cut"]


@pytest.mark.parametrize("options", [{"want": lambda _: False}, {"max_bytes": 5, "truncate": True}])
def test_the_unread_rest_of_one_body_never_begins_the_next_reply(site, fetcher, options):
    fetcher.get(site.serve("/long", "x" * 90_000), **options)
    assert fetcher.get(site.serve("/next", "Oak")).body == b"Oak"


def test_a_connection_is_not_trusted_after_a_long_rest(site, fetcher, monkeypatch):
    monkeypatch.setattr(connections, "MAX_IDLE_SECONDS", 0)
    fetcher.get(site.url())
    fetcher.get(site.url())
    assert connections_to(site) == 2


def test_the_least_recently_used_connection_makes_room(site, monkeypatch):
    monkeypatch.setattr(connections, "MAX_IDLE_CONNECTIONS", 2)
    with Site() as second, Site() as third, Fetcher(allowed_networks=LOOPBACK) as fetcher:
        for visited in (site, second, site, third, site, second):
            fetcher.get(visited.url())
    assert (connections_to(site), connections_to(second)) == (1, 2)
