import pytest

from crawler.discovery.suggestions import suggest
from crawler.frontier.chosen_sites import choose_sites, sort_frontier
from crawler.frontier.fence import Fence
from crawler.frontier.url_rules import Exclusions
from crawler.models import ChosenSite, LinkCheck, Watch
from crawler.pipeline.context import new_camera_fetcher
from crawler.pipeline.seeds import add_seeds, refetch
from crawler.upkeep import due_queue, link_checks
from crawler.upkeep.connectivity import vouched_for
from crawler.webcams.probe import CameraProber
from tests.crawling import article, crawl, pages, url_at
from tests.factories import make_resource
from tests.web import Site


@pytest.fixture
def other():
    with Site("127.0.0.2") as other:
        yield other


@pytest.mark.parametrize(
    ("typed", "inside", "outside"),
    [
        ("WWW.Example.org/", "http://news.example.org:81/a", "https://notexample.org/"),
        ("*.example.org", "https://example.org/", "https://example.org.example.com/"),
        ("https://example.org/trees", "https://www.example.org/Trees/oak", "https://example.org/trees-for-sale"),
        ("example.org/trees/*", "https://example.org/trees", "https://news.example.org/trees/"),
        ("example.org/trees/index.html#top", "https://example.org/trees/a", "https://example.org/trees/..%2Fshop"),
        ("example.org/fact-", "https://example.org/fact-12", "https://example.org/?to=example.org/fact-"),
        ("bücher.example/bäume/", "https://xn--bcher-kva.example/b%c3%a4ume/a", "https://xn--bcher-kva.example/"),
        ("http://intranet:8001/", "http://intranet:8001/a", "http://intranet/a"),
        ("127.0.0.1:8001", "http://127.0.0.1:8001/a", "http://127.0.0.1:8002/a"),
    ],
)
def test_a_site_or_folder_is_taken_as_people_type_it(typed, inside, outside):
    fence = Fence([pattern := ChosenSite.tidy(typed)])
    assert fence.holds(inside)
    assert not fence.holds(outside)
    assert ChosenSite.tidy(ChosenSite(pattern=pattern).as_typed) == pattern


def test_no_link_redirect_seed_or_suggestion_leaves_the_fence(topic, site, other):
    choose_sites(topic, [ChosenSite.tidy(site.url("/in/"))], False)
    site.serve("/robots.txt", f"Sitemap: {other.url('/map.xml')}")
    site.serve("/in/away", status=302, headers={"Location": other.url("/moved")})
    works = [site.serve(f"/in/{name}", article(name)) for name in "abc"]
    home = site.serve("/in/", article("Home", *works, "/in/away", "/shop", other.url("/a.pdf")))
    suggest(topic, other.url("/suggested"), "", "127.0.0.1")
    crawl(topic, home, other.url("/seed"))
    assert (other.paths, sorted(pages(site))) == ([], ["/in/", "/in/a", "/in/away", "/in/b", "/in/c"])
    for address in (site.url("/shop"), *map(other.url, ("/a.pdf", "/moved", "/seed", "/map.xml", "/suggested"))):
        url = url_at(topic, address)
        assert (url.state, url.cause, url.reason) == ("outside", "outside", "It is outside the chosen sites.")


def test_urls_that_were_waiting_are_not_fetched_until_their_site_is_chosen(topic, site, other):
    add_seeds(topic, [seed := other.serve("/a", article("Ash"))])
    choose_sites(topic, [site.host], False)
    crawl(topic)
    assert (other.paths, url_at(topic, seed).state) == ([], "outside")
    choose_sites(topic, [], False)
    assert sort_frontier(topic) == (0, 1)
    crawl(topic)
    assert url_at(topic, seed).state == "kept"


@pytest.mark.parametrize("takes_documents", [False, True])
def test_a_signed_redirect_leaves_only_if_linked_documents_are_taken(topic, site, other, takes_documents):
    choose_sites(topic, [site.host], takes_documents)
    other.serve("/file", article("Report"))
    link = site.serve("/get", status=302, headers={"Location": other.url("/file?Signature=a1b2&Expires=1900000000")})
    crawl(topic, site.serve("/", article("Home", link)))
    crawl(topic, site.serve("/later", article("Later", link)))
    assert (bool(other.paths), pages(site).count("/get")) == (takes_documents, 1)
    held_back = f"It redirects to {other.url('/file')}, which is outside the chosen sites."
    assert url_at(topic, link).state == "kept" if takes_documents else url_at(topic, link).reason == held_back


def test_a_robots_file_is_not_followed_outside(topic, site, other):
    choose_sites(topic, [site.host], False)
    site.serve("/robots.txt", status=301, headers={"Location": other.url("/robots.txt")})
    crawl(topic, seed := site.serve("/", article("Home")))
    assert (other.paths, pages(site)) == ([], [])
    assert "robots.txt redirects to 127.0.0.2" in url_at(topic, seed).reason


def test_linked_documents_are_taken_and_lead_no_further(topic, site, other):
    choose_sites(topic, [site.host], True)
    other.serve("/report", article("Report", "/further", "/second", site.serve("/back", article("Back"))))
    other.serve("/doi", status=302, headers={"Location": other.serve("/second", article("Second", "/further"))})
    home = site.serve("/", article("Home", *map(other.url, ("/report", "/doi", "/"))))
    crawl(topic, home, other.url("/seed"))
    refetch(topic.urls.filter(state="outside"))
    crawl(topic)
    assert sorted(pages(other)) == ["/doi", "/report", "/second"]
    assert sorted(topic.resources.values_list("title", flat=True)) == ["Back", "Home", "Report", "Second"]


def test_link_checks_probes_and_tests_of_the_connection_stay_inside(topic, site, other, monkeypatch):
    monkeypatch.setattr(due_queue, "side_by_side", lambda work, shares: list(map(work, shares)))
    crawl(topic, other.url("/before"))
    other.requests.clear()
    choose_sites(topic, [site.host], False)
    resource = make_resource(topic, url=other.url("/work"), status="approved")
    LinkCheck.objects.create(resource=resource, address=resource.url)
    link_checks.check_links()
    assert LinkCheck.objects.get().reason == "It is outside the chosen sites."
    with new_camera_fetcher() as fetcher:
        probed = CameraProber(fetcher, Exclusions.of(topic)).look(Watch(url=other.url("/cam.jpg"), referer=site.url()))
    assert (probed.reason, probed.failed) == ("It is outside the chosen sites.", False)
    assert not vouched_for([site.url()], Fence.of(topic))
    assert not other.paths
    assert vouched_for([site.url()])


def test_try_this_url_and_add_it_anyway_stay_inside(topic, site, other, curator):
    choose_sites(topic, [site.host], False)
    assert "outside the chosen sites" in curator.send("try", url=other.url("/a"))
    curator.send("try", url=other.url("/a"), add="")
    assert (other.paths, topic.resources.queued().get().url) == ([], other.url("/a"))
