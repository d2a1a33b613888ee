import json

import pytest

from crawler.discovery.openalex_fallback import queue_blocked_articles
from crawler.discovery.queries import add_queries, run_due
from crawler.engine.foreground import ForegroundPlan
from crawler.engine.loop import CrawlLoop
from crawler.models import HeldWork
from crawler.pipeline.seeds import add_seeds
from tests.web import Site

pytestmark = pytest.mark.django_db(transaction=True)

ABSTRACT = "Urban wood from a sawmill was dried in a kiln, and the lumber was graded."


def work(url, title, abstract=ABSTRACT):
    index = {}
    for position, word in enumerate(abstract.split()):
        index.setdefault(word, []).append(position)
    return {
        "id": title,
        "title": title,
        "type": "article",
        "publication_date": "2021-08-31",
        "authorships": [{"author": {"display_name": "A. Placeholder"}}],
        "primary_location": {"landing_page_url": url},
        "abstract_inverted_index": index,
    }


@pytest.fixture
def openalex(settings):
    with Site() as site:
        settings.KB_OPENALEX_URL, settings.KB_OPENALEX_KEY = site.url(), "key"
        yield site


@pytest.fixture
def press():
    with Site() as site:
        yield site


def crawl(topic):
    CrawlLoop(ForegroundPlan(topic, patience_seconds=0)).run()
    queue_blocked_articles(topic)


def test_only_a_blocked_article_on_the_topic_is_queued_from_its_abstract(topic, openalex, press):
    blocked = press.serve("/blocked", status=403)
    works = [
        work(press.serve("/moved", status=302, headers={"Location": blocked}), "Drying"),
        work(press.serve("/other", status=403), "Whales", "Whales sing."),
        work(press.serve("/gone", status=404), "Gone"),
        work(press.serve("/private", "<p>Urban wood</p>", headers={"X-Robots-Tag": "noindex"}), "Private"),
    ]
    openalex.serve("/works", json.dumps({"results": works}))
    add_queries(topic, ["urban wood"])
    run_due(topic)
    queue_blocked_articles(topic)
    assert not topic.resources.exists()

    crawl(topic)

    found = topic.resources.queued().get()
    assert (found.url, found.title, found.synopsis) == (blocked, "Drying", ABSTRACT)
    assert (found.authors, found.published, found.type) == (["A. Placeholder"], "2021-08-31", "journal article")
    assert "403" in topic.urls.get(resource=found).reason
    assert "judged off topic" in topic.urls.get(address__endswith="/other").reason
    assert not HeldWork.objects.filter(is_settled=False).exists()


def test_a_blocked_address_with_a_doi_is_looked_up_once(topic, openalex, press):
    press.serve("/robots.txt", "User-agent: *\nDisallow: /doi/", content_type="text/plain")
    openalex.serve("/works/doi:10.1234/oak", json.dumps(work("https://press.example/oak", "Oak")))
    add_seeds(topic, [press.url("/doi/10.1234/oak"), press.url("/doi/10.1234/unknown")])

    crawl(topic)
    queue_blocked_articles(topic)

    assert topic.resources.get().title == "Oak"
    assert len(openalex.requests) == 2


def test_a_record_stands_in_for_an_article_that_redirects_in_a_circle(topic, openalex, press):
    start = press.serve("/doi/10.1234/oak/full", status=302, headers={"Location": "/check"})
    press.serve("/check", status=302, headers={"Location": start})
    openalex.serve("/works/doi:10.1234/oak", json.dumps(work(start, "Oak")))
    add_seeds(topic, [start])
    crawl(topic)
    assert (topic.resources.get().url, topic.resources.get().title) == (start, "Oak")
