"""From a seed to the queue."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog.moderation import decisions
from crawler.models import Link, Tally, Url
from crawler.pipeline.seeds import refetch
from tests.crawling import ON_TOPIC, article, crawl, elsewhere, pages, prose, url_at
from tests.web import Site, closed_port_url


def test_an_on_topic_page_is_queued_with_its_keywords_category_and_links(topic, site):
    crawl(topic, site.serve("/", article("Drying city timber", ("/kilns", "About kilns"))))
    resource = topic.resources.get()
    assert (resource.status, resource.aside, resource.title) == ("pending", "", "Drying city timber")
    assert resource.synopsis.startswith(ON_TOPIC)
    assert resource.primary_category.name == "Milling"
    assert {found.keyword for found in resource.found_keywords.all()} == {"urban wood", "sawmill", "lumber", "kiln"}
    assert list(Link.objects.values_list("target__address", "anchor")) == [(site.url("/kilns"), "About kilns")]


def test_the_crawl_passes_through_off_topic_pages_and_keeps_none_of_their_links(topic, site):
    site.serve("/boats", elsewhere("Boats", "/mill"))
    site.serve("/mill", article("The mill"))
    crawl(topic, site.serve("/", elsewhere("Harbour", "/boats")))
    assert topic.resources.get().found_via == site.url("/boats")
    assert url_at(topic, site.url()).reason == "It has none of the topic's keywords."
    assert not Link.objects.exists()


def test_a_topic_can_limit_its_way_through_off_topic_pages(topic, site):
    topic.max_distance = 1
    topic.save()
    for step in range(5):
        site.serve(f"/{'abcde'[step]}", elsewhere(f"Step {step}", f"/{'bcdef'[step]}"))
    crawl(topic, site.url("/a"))
    assert pages(site) == ["/a", "/b", "/c"]
    assert "limit is 1" in url_at(topic, site.url("/d")).reason


def test_an_exclusion_keyword_stops_a_page_unless_it_is_rich_in_core_keywords(topic, site):
    thin = site.serve("/thin", article("Thin", opening=f"{ON_TOPIC} Visit our pharmacy."))
    rich = site.serve("/rich", article("Rich", opening=f"{ON_TOPIC * 4} The barn, dating from 1890, was saved."))
    crawl(topic, thin, rich)
    assert "exclusion keyword “pharmacy”" in url_at(topic, thin).reason
    assert list(topic.resources.values_list("url", "aside")) == [(rich, "keyword")]


def test_plain_text_is_read(topic, site):
    crawl(topic, site.serve("/notes.txt", f"Notes on drying\n\n{prose(1)}", content_type="text/plain"))
    assert topic.resources.get().title == "Notes on drying"


def test_links_honour_the_base_lose_their_tracking_and_survive_a_bad_neighbour(topic, site):
    links = ("http://[bad", "javascript:void(0)", "one?utm_source=x#top", "one", "two?id=2&fbclid=9")
    crawl(topic, site.serve("/", article("Home", *links, head='<base href="/docs/">')))
    assert sorted(pages(site)) == ["/", "/docs/one", "/docs/two?id=2"]


def test_the_most_promising_link_goes_first(topic, site):
    links = [(f"/page-{letter}", "Ferry times") for letter in "abcdef"]
    links.insert(3, ("/page-x", "Urban wood for sale"))
    crawl(topic, site.serve("/", elsewhere("Harbour", *links)), max_pages=2)
    assert pages(site) == ["/", "/page-x"]


def test_a_site_with_many_good_links_does_not_keep_another_waiting(topic, site):
    with Site("127.0.0.2") as small:
        links = [(f"/wood-{letter}{other}", "Urban wood") for letter in "abcdef" for other in "abcdef"]
        crawl(topic, site.serve("/", article("Home", *links, (small.url("/x"), "Ferries"))), max_pages=12)
    assert pages(small) == ["/x"]


def test_quality_rises_with_the_pages_and_sites_that_refer_to_a_resource(topic, site):
    with Site("127.0.0.2") as other:
        cited, lonely = site.serve("/cited", article("Cited")), site.serve("/lonely", article("Lonely"))
        first = site.serve("/first", article("First", (cited, "a fine guide"), (cited, "again")))
        crawl(topic, first, other.serve("/second", article("Second", cited)), lonely)
    resource = topic.resources.get(url=cited)
    assert (resource.referrals, resource.referring_sites) == (1, 1)  # its own site's sidebar does not count
    assert "a fine guide" in resource.anchor_text
    assert resource.quality > topic.resources.get(url=lonely).quality


def test_every_url_has_a_reason_and_every_page_is_tallied(topic, site):
    links = ("/gone", "/photo.jpg", "https://facebook.com/wood", "/boats")
    site.serve("/boats", elsewhere("Boats"))
    crawl(topic, site.serve("/", article("Home", *links)))
    assert sorted(Url.objects.values_list("state", flat=True)) == ["excluded", "failed", "kept", "off topic", "skipped"]
    assert all(reason.endswith(".") for reason in Url.objects.values_list("reason", flat=True))
    assert dict(Tally.objects.values_list("state", "count")) == {"failed": 1, "kept": 1, "off topic": 1}


def test_a_page_costs_no_query_for_each_link(topic, site):
    def queries(name, count):
        seed = site.serve(f"/{name}", article(name, *(f"http://{name}{n}.example/" for n in range(count))))
        Url.objects.update(state=Url.State.SKIPPED)
        with CaptureQueriesContext(connection) as captured:
            crawl(topic, seed, max_pages=1)
        return sum("INSERT" in query["sql"] or "crawler_url" in query["sql"] for query in captured)

    queries("warm", 1)
    assert queries("many", 300) <= queries("few", 3) + 10


def test_fetching_again_undoes_neither_a_decision_nor_an_edit(topic, site):
    crawl(topic, site.serve("/", article("First title")))
    decisions.approve(topic.resources.get(), None, {"title": "A moderator's title"})
    site.serve("/", article("Second title"))
    refetch(Url.objects.all())
    crawl(topic)
    assert pages(site) == ["/", "/"]
    assert list(topic.resources.values_list("status", "title")) == [("approved", "A moderator's title")]


def test_a_fault_in_the_program_costs_one_url(topic, site, monkeypatch):
    from crawler.pipeline import worker

    real = worker.examine
    monkeypatch.setattr(worker, "examine", lambda d, *a, **k: 1 / 0 if "bad" in d.source.url else real(d, *a, **k))
    bad = site.serve("/bad", article("Bad"))
    crawl(topic, bad, site.serve("/good", article("Good")))
    assert topic.resources.get().title == "Good"
    assert "ZeroDivisionError" in url_at(topic, bad).reason


@pytest.mark.parametrize("title", ["Nul \x00 and emoji 🌳", "x" * 5000, "&#xD800; <b>&lt;script&gt;"])
def test_odd_text_is_stored(topic, site, title):
    crawl(topic, site.serve("/", article(title, ("/next", title))), max_pages=1)
    assert url_at(topic, site.url()).state == "kept"


def test_a_page_fetched_again_speaks_for_its_links_only_once(topic, site):
    crawl(topic, site.serve("/", article("Home", "/old")), max_pages=1)
    evidence = bytes(url_at(topic, site.url("/old")).evidence)
    site.serve("/", article("Home", "/old", "/new"))
    refetch(Url.objects.filter(is_seed=True))
    crawl(topic, max_pages=1)
    assert [bytes(url_at(topic, site.url("/old")).evidence), url_at(topic, site.url("/new")).state] == [
        evidence,
        "waiting",
    ]


def test_a_page_with_more_links_than_one_transaction_takes_loses_none(topic, site):
    crawl(topic, site.serve("/", article("Home", *(f"/{n}" for n in range(1000)))), max_pages=1)
    assert Link.objects.count() == 1000


def test_a_file_that_waits_for_tika_is_tried_again(topic, site, settings):
    settings.KB_TIKA_URL = closed_port_url()
    crawl(topic, site.serve("/odd", bytes(range(256)) * 9, content_type="application/x-odd"))
    assert Url.objects.get().state == "later"
