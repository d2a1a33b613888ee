import time
from io import StringIO

import pytest
from django.core.management import call_command

from crawler import tasks
from crawler.control import state
from crawler.frontier.chosen_sites import choose_sites
from tests.crawling import article, crawl, elsewhere, pages, prose
from tests.repository import Repository
from tests.web import Site

FEED_LINK = '<link rel="alternate" type="application/rss+xml" href="{}">'.format
GENERATOR = '<meta name="generator" content="{}">'.format


def feed(*links):
    items = "".join(f"<item><title>Listed {link[1:]}</title><link>{link}</link></item>" for link in links)
    return f"<rss><channel>{items}</channel></rss>"


def queued(topic):
    return sorted(topic.resources.queued().values_list("title", flat=True))


@pytest.mark.parametrize(
    ("home", "head", "kind", "found"),
    [
        ("/", FEED_LINK("/feed/"), "feed", "/feed/"),
        ("/journal", FEED_LINK("/journal/rss"), "feed", "/journal/rss"),
        ("/publications", FEED_LINK("/feed/"), "page", "/publications"),
        ("/", FEED_LINK("/gone.xml"), "page", "/"),
        ("/index.php/wood/index", GENERATOR("Open Journal Systems 3.3"), "repository", "/index.php/wood/oai"),
        ("/", GENERATOR("EPrints 3.4"), "repository", "/cgi/oai2"),
        ("/", GENERATOR("DSpace 6.3"), "repository", "/oai/request"),
        ("/handle/12/3", GENERATOR("DSpace 6.3"), "repository", "/oai/request?set=com_12_3"),
        ("/", '<link rel="alternate" title="OAI-PMH" href="/cgi/oai2">', "repository", "/cgi/oai2"),
    ],
)
def test_a_home_page_leads_to_its_feed_or_repository(site, check, home, head, kind, found):
    for path in ("/feed/", "/journal/rss"):
        site.serve(path, feed("/a"))
    for path in ("/index.php/wood/oai", "/cgi/oai2", "/oai/request"):
        Repository(site, path).add("a", "com_12_3", title="A")
    source = check(site.serve(home, article("Home", "/a", head=head).replace("aside", "div")))
    assert (source.kind, source.list_url, source.listed, source.trouble) == (kind, site.url(found), 1, "")


def test_each_check_fetches_only_what_is_new_and_keeps_what_is_on_topic(topic, site, check):
    site.serve("/a", article("Ash"))
    site.serve("/b", elsewhere("Boats"))
    site.serve("/c", article("Cedar"))
    check(site.serve("/feed", feed("/a", "/b")), every_days=3, then_crawl=True)
    site.serve("/feed", feed("/c", "/a", "/b"))
    source = check(then_crawl=True)
    assert (source.listed, source.new, queued(topic)) == (3, 1, ["Ash", "Cedar"])
    assert sorted(pages(site)) == ["/a", "/b", "/c", "/feed", "/feed"]
    assert source.due_at == pytest.approx(time.time() + 3 * 86400, abs=60)


def test_take_all_queues_everything_listed_that_exists(topic, site, check):
    crawl(topic, site.serve("/old", elsewhere("Read before")))
    site.serve("/a", elsewhere("Boats", "/unlisted"))
    site.serve("/unlisted", elsewhere("Unlisted"))
    site.serve("/moved", status=301, headers={"Location": site.serve("/b", elsewhere("A pharmacy"))})
    site.serve("/blocked", status=403)
    check(site.serve("/feed", feed("/old", "/a", "/moved", "/blocked", "/gone")), take_all=True, then_crawl=True)
    assert queued(topic) == ["A pharmacy", "Boats", "Listed blocked", "Read before"]


def test_a_page_does_not_list_its_menus(topic, site, check):
    site.serve("/a", elsewhere("Boats"))
    page = '<title>Reports</title><nav><a href="/about">About</a></nav><p>Ours: <a href="/a">Boats</a></p>'
    assert check(site.serve("/reports", page), take_all=True, then_crawl=True).listed == 1
    assert (queued(topic), pages(site)) == (["Boats"], ["/reports", "/a"])


def test_the_sitemaps_of_an_index_are_read_and_those_outside_the_fence_are_not(topic, site, check):
    with Site("127.0.0.2") as other:
        choose_sites(topic, [site.host], False)
        own = site.serve("/1.xml", f"<urlset><url><loc>{site.url('/a')}</loc></url></urlset>")
        index = "".join(f"<sitemap><loc>{url}</loc></sitemap>" for url in (other.url("/2.xml"), own))
        source = check(site.serve("/sitemap.xml", f"<sitemapindex>{index}</sitemapindex>"))
    assert (source.kind, source.listed, other.paths) == ("sitemap", 1, [])
    assert "outside the chosen sites" in source.trouble


def test_the_scheduler_checks_the_due_sources_of_running_topics(topic, site):
    topic.sources.create(url=site.serve("/feed", feed("/a")))
    tasks.watch_sources()
    assert not site.paths
    state.start(topic)
    tasks.watch_sources()
    tasks.watch_sources()
    assert pages(site) == ["/feed"]


@pytest.mark.django_db(transaction=True)
def test_the_command_crawls_a_topic_that_has_only_sources(topic, site):
    site.serve("/a", article("Ash"))
    repository = Repository(site)
    repository.add("b", title="Beech", description=prose("b"))
    for url in (site.serve("/feed", feed("/a")), repository.url, site.url("/gone")):
        topic.sources.create(url=url)
    call_command("crawl", topic.slug, "--workers", "1", stdout=(said := StringIO()))
    assert queued(topic) == ["Ash", "Beech"]
    assert f"Source {site.url('/gone')}: The server answered 404." in said.getvalue()


def test_a_curator_adds_checks_changes_and_removes_a_source(topic, site, curator):
    url = site.serve("/feed", feed("/a", "/b"))
    assert "2 listed, 2 new" in curator.send("sources", url=url, every_days=7)
    assert "watched already" in curator.send("sources", url=url, every_days=7)
    source = topic.sources.get()
    site.serve("/feed", status=500)
    assert "The server answered 500." in curator.send("check-source", source.pk)
    assert "1 source had trouble" in curator.open("dashboard")
    assert "Every day. All that it lists is queued." in curator.send("source", source.pk, every_days=1, take_all="on")
    curator.send("source", source.pk, remove="")
    assert not topic.sources.exists()
