import pytest

from catalog.moderation import decisions
from crawler.models import Crawl, Revisit
from crawler.tasks import find_fresh, tidy
from crawler.upkeep.due_queue import DAY
from tests.crawling import article, crawl, elsewhere, pages, url_at
from tests.web import Response


def sitemap(site, *paths):
    return f"<urlset>{''.join(f'<url><loc>{site.url(path)}</loc></url>' for path in paths)}</urlset>"


@pytest.fixture
def hub(topic, site):
    for name in "abcde":
        site.serve(f"/{name}", article(f"Page {name}"))
    Crawl.objects.update_or_create(topic=topic, defaults={"running": True})
    return site.serve("/", elsewhere("News", "/a", "/b", "/c"))


def test_a_productive_sites_sitemap_is_used_and_watched_and_none_is_guessed(topic, site, hub, days_pass):
    site.serve("/robots.txt", f"Sitemap: {site.url('/map.xml')}")
    site.serve("/map.xml", sitemap(site, "/a", "/d"))
    crawl(topic, hub)
    tidy()
    find_fresh()
    assert sorted(pages(site)) == ["/", "/a", "/b", "/c", "/d", "/map.xml"]
    site.serve("/map.xml", sitemap(site, "/a", "/d", "/e"))
    days_pass(1.1)
    find_fresh()
    crawl(topic)
    assert (sorted(pages(site)[6:]), topic.resources.count()) == (["/", "/e", "/map.xml"], 5)


def test_the_sitemap_of_a_site_with_few_finds_is_left(topic, site, hub):
    site.serve("/robots.txt", f"Sitemap: {site.url('/map.xml')}")
    crawl(topic, site.url("/a"))
    assert pages(site) == ["/a"]


def test_a_feed_is_watched(topic, site, hub, days_pass):
    site.serve("/a", article("Page a", head='<link rel="alternate" type="application/rss+xml" href="/feed">'))
    site.serve("/feed", "<rss><channel></channel></rss>")
    crawl(topic, hub)
    tidy()
    site.serve("/feed", "<rss><channel><item><link>/d</link></item></channel></rss>")
    days_pass(1.1)
    find_fresh()
    assert url_at(topic, site.url("/d")).state == "waiting"


def test_a_hub_is_revisited_sooner_when_it_changes_and_later_when_not(topic, site, hub, days_pass):
    crawl(topic, hub)
    tidy()
    changed = Response(elsewhere("News", "/a", "/d"), headers={"ETag": '"two"'})
    site.handle("/", lambda request: Response(status=304) if request.headers["If-None-Match"] else changed)
    intervals = []
    for days in (1.1, 0.2, 0.4, 1.1):
        days_pass(days)
        find_fresh()
        intervals.append(Revisit.objects.get().interval / DAY)
    assert (intervals, Revisit.objects.get().reason) == ([0.5, 0.5, 1, 2], "It has not changed.")


def test_a_revisit_counts_no_link_twice_and_undoes_nothing(topic, site, hub, days_pass):
    site.serve("/", article("News", "/a", "/b", "/c"))
    crawl(topic, hub)
    decisions.reject(topic.resources.get(url=hub), None)
    tidy()
    resources, evidence = list(topic.resources.order_by("pk").values()), []
    for links in (["/d"], ["/d", "/e"]):
        site.serve("/", article("Other news", "/a", *links))
        days_pass(2)
        find_fresh()
        evidence.append(bytes(url_at(topic, site.url("/d")).evidence))
    assert evidence[0] == evidence[1] != b""
    assert url_at(topic, site.url("/e")).state == "waiting"
    assert list(topic.resources.order_by("pk").values()) == resources


def test_no_hub_is_revisited_in_a_paused_topic_or_once_its_finds_are_rejected(topic, site, hub, days_pass):
    crawl(topic, hub)
    tidy()
    Crawl.objects.update(running=False)
    days_pass(2)
    find_fresh()
    assert (pages(site).count("/"), Revisit.objects.count()) == (1, 1)
    for resource in topic.resources.all():
        decisions.reject(resource, None)
    tidy()
    assert not Revisit.objects.exists()
