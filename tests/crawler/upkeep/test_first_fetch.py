import pytest

from catalog.exchange.importing import import_records
from crawler.discovery.imported import follow_imports
from crawler.engine.foreground import ForegroundPlan
from crawler.engine.loop import CrawlLoop
from crawler.upkeep.link_checks import check_links
from tests.crawling import article
from tests.web import Site


@pytest.mark.django_db(transaction=True)
def test_an_imported_link_is_unchecked_until_the_crawler_has_seen_it(topic, client):
    def healths():
        found = client.get("/api/v1/topics/wood/resources/?cursor=start").json()["results"]
        return [resource["health"] for resource in found]

    with Site() as site:
        import_records(topic, [{"url": site.serve("/kept", article("kept"))}, {"url": site.url("/gone")}], "approved")
        check_links()
        assert healths() == ["unchecked", "unchecked"]
        follow_imports(topic)
        CrawlLoop(ForegroundPlan(topic, patience_seconds=0)).run()
        check_links()

    assert healths() == ["alive", "unverifiable"]
    assert "404" in topic.resources.get(health="unverifiable").link_check.reason
