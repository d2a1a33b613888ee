import json

import pytest

from crawler.fetching.services.searxng import Searxng
from crawler.fetching.services.service import ServiceError
from tests.web import Response


def answer(*numbers, **more) -> str:
    results = [{"url": f"https://example.org/{n}?utm_source=a", "title": f"Page {n}", "content": None} for n in numbers]
    return json.dumps({"results": results, "unresponsive_engines": [], **more})


def serve_pages(site, *pages):
    site.handle("/search", lambda request: pages[min(int(request.query["pageno"]), len(pages)) - 1])


@pytest.mark.parametrize("path", ["", "/", "/search", "/search?q=oak"])
def test_a_search_asks_for_json_however_the_address_was_given(site, path):
    serve_pages(site, answer(1), answer())
    assert Searxng(site.url(path)).search('"urban wood" slabs', 50) == ["https://example.org/1"]
    assert site.requests[0].query == {"q": '"urban wood" slabs', "format": "json", "pageno": "1"}


def test_pages_are_read_until_there_are_fifty_different_hits(site):
    serve_pages(site, *(answer(*range(start, start + 25)) for start in range(0, 200, 20)))
    assert Searxng(site.url()).search("oak", 50) == [f"https://example.org/{number}" for number in range(50)]
    assert len(site.requests) == 3


@pytest.mark.parametrize("second", [answer(2, 1), Response(status=429)], ids=["repeats", "is refused"])
def test_the_search_ends_with_what_it_has_when_the_next_page(site, second):
    serve_pages(site, answer(1, 2), second)
    assert (len(Searxng(site.url()).search("oak", 50)), len(site.requests)) == (2, 2)


def test_results_that_are_no_web_pages_are_left_out(site):
    serve_pages(site, answer(results=[{"url": "magnet:?xt=1"}, {"title": "No address"}, None]))
    assert Searxng(site.url()).search("oak", 50) == []


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (Response(status=403), "Add json to search.formats"),
        (Response(status=429), "limiter"),
        (answer(unresponsive_engines=[["one", "timeout"], "two"]), r"did not answer: one \(timeout\), two"),
    ],
)
def test_a_failure_says_what_to_do(site, reply, advice):
    serve_pages(site, reply)
    with pytest.raises(ServiceError, match=advice):
        Searxng(site.url()).search("oak", 50)
