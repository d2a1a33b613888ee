import pytest

from crawler.discovery.sources.checks import check_sources
from crawler.discovery.sources.finds import settle_entries
from tests.crawling import crawl


@pytest.fixture
def check(topic):
    """Checks the topic's one source as if it were due, after adding it if an address is given."""

    def check(url=None, *, then_crawl=False, **settings):
        if url:
            topic.sources.create(url=url, **settings)
        topic.sources.update(due_at=0)
        check_sources(topic)
        if then_crawl:
            crawl(topic)
            settle_entries(topic)
        return topic.sources.get()

    return check
