import json
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from crawler.control import state
from crawler.discovery.queries import add_queries
from crawler.pipeline.seeds import seeds_of
from crawler.tasks import search_again
from tests.web import Response, Site


def results(request):
    page, word = int(request.query["pageno"]), request.query["q"].split()[-1]
    return json.dumps({"results": [{"url": f"https://example.org/{word}/{page}/{number}"} for number in range(30)]})


@pytest.fixture
def searxng(settings):
    with Site() as site:
        site.handle("/search", results)
        settings.KB_SEARXNG_URL = site.url()
        yield site


def test_the_first_fifty_links_of_each_query_become_seeds(curator, topic, searxng):
    add_queries(topic, ['"urban wood" slabs', '"urban wood" jobs'])
    page = curator.send("use-queries", search="")
    assert "Queries answered: 2. New seeds: 100." in page
    assert seeds_of(topic).filter(address__contains="/jobs/").count() == 50
    assert searxng.requests[0].query["q"] == '"urban wood" slabs'


def test_saved_queries_run_again_each_week_while_the_crawl_runs(topic, searxng):
    add_queries(topic, ["slabs"])
    search_again()
    assert not searxng.requests

    state.start(topic)
    asked = []
    for days in (0, 6, 8):
        with time_machine.travel(timezone.now() + timedelta(days=days)):
            search_again()
        asked.append(len(searxng.requests))
    assert asked == [2, 2, 4]
    assert topic.queries.get().outcome == "Links from SearXNG: 50, of which 0 new."


def test_a_service_in_trouble_is_not_pestered_and_its_queries_stay_due(curator, topic, searxng):
    searxng.handle("/search", lambda _: Response(status=429))
    add_queries(topic, list("abcde"))
    page = curator.send("use-queries", search="")
    assert "SearXNG answered with status 429" in page
    assert "The other 3 queries were not sent" in page
    assert (len(searxng.requests), topic.queries.filter(ran_at=None).count()) == (2, 5)
