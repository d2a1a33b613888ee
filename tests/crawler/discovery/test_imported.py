import pytest

from catalog.exchange.importing import import_records
from crawler.discovery.imported import follow_imports
from crawler.engine.foreground import ForegroundPlan
from crawler.engine.loop import CrawlLoop
from crawler.learning.refresh import catch_up
from crawler.pipeline.seeds import add_seeds
from tests.web import Site


@pytest.mark.django_db(transaction=True)
def test_imported_resources_are_read_and_their_links_followed_once_unless_they_were_rejected(topic):
    words = "Our town keeps the trunks of the trees that it has to fell, and gives them to schools. " * 5
    with Site() as site:
        kept = site.serve("/kept", f"<title>Trunks</title><p>{words}</p><a href='/next'>Urban wood</a>")
        import_records(topic, [{"url": kept}, {"url": site.url("/rejected"), "status": "rejected"}], "approved")
        assert not topic.urls.exists()
        for _ in range(2):
            follow_imports(topic)
            CrawlLoop(ForegroundPlan(topic, patience_seconds=0)).run()

    assert site.paths == ["/robots.txt", "/kept", "/next"]
    resource = topic.resources.public().get()
    assert (resource.title, "trunks" in resource.full_text.text) == ("Trunks", True)


@pytest.mark.django_db(transaction=True)
def test_a_page_that_was_off_topic_is_read_once_more_when_it_is_imported(topic):
    with Site() as site:
        page = site.serve("/", "<title>Trunks</title><p>" + "Our town keeps the trunks of its trees. " * 9)
        add_seeds(topic, [page])
        CrawlLoop(ForegroundPlan(topic, patience_seconds=0)).run()
        assert not topic.resources.exists()
        import_records(topic, [{"url": page}], "approved")
        for _ in range(2):
            catch_up(topic)
            follow_imports(topic)
            CrawlLoop(ForegroundPlan(topic, patience_seconds=0)).run()

    assert site.paths.count("/") == 2
    assert "trunks" in topic.resources.get().full_text.text
