"""A crawl against servers that set rules, and servers that misbehave."""

import gzip
import time
from itertools import count, pairwise

import pytest

from crawler.control import state
from crawler.engine.loop import CrawlLoop
from crawler.fetching.client import Fetcher
from crawler.frontier import url_patterns
from crawler.frontier.url_rules import add_rules
from crawler.models import Host, Url, UrlRule
from crawler.pipeline import store, worker
from crawler.pipeline.seeds import add_seeds
from tests.crawling import article, crawl, elsewhere, pages, url_at
from tests.factories import make_topic
from tests.web import Response, Site, closed_port_url


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr(store, "FIRST_RETRY_SECONDS", 0.01)
    monkeypatch.setattr(store, "RETRY_GROWTH", 1.5)
    monkeypatch.setattr("crawler.engine.loop.TEND_SECONDS", 0.01)


def robots(site, text):
    site.serve("/robots.txt", text, content_type="text/plain")


def gaps(site):
    return [later.start - earlier.end for earlier, later in pairwise(site.requests)]


def test_robots_txt_is_asked_for_first_and_once_and_is_obeyed(topic, site):
    robots(site, "User-agent: KnowledgebaseBot\nDisallow: /private/\n")
    crawl(topic, site.serve("/", article("Home", "/private/a", "/open")))
    assert site.paths == ["/robots.txt", "/", "/open"]
    assert "robots.txt" in url_at(topic, site.url("/private/a")).reason


@pytest.mark.parametrize("answer", [Response(status=503), Response(status=500), Response(status=429), []])
def test_no_usable_robots_txt_means_wait(topic, site, answer):
    site.handle("/robots.txt", lambda _: answer)
    crawl(topic, site.serve("/", article("Home")))
    assert site.paths == ["/robots.txt"]
    assert url_at(topic, site.url()).state == "waiting"


def test_a_robots_txt_that_redirects_to_another_host_still_rules_the_first(topic, site):
    with Site("127.0.0.2") as other:
        robots(other, "User-agent: *\nDisallow: /private\n")
        site.serve("/robots.txt", status=301, headers={"Location": other.url("/robots.txt")})
        crawl(topic, site.serve("/", article("Home", "/private")))
    assert pages(site) == ["/"]


def test_crawl_delay_counts_from_the_end_of_each_reply(topic, site):
    robots(site, "User-agent: *\nCrawl-delay: 0.15\n")
    crawl(topic, site.serve("/", article("Home", "/a")), patience=2)
    assert len(gaps(site)) == 2
    assert min(gaps(site)) >= 0.15


def test_two_topics_share_one_hosts_delay(topic, site, settings):
    class BothTopics:
        seconds, patience_seconds, return_pages = 60, 2, staticmethod(int)
        take_pages = staticmethod(int)

        def topics(self):
            return both

    settings.KB_CRAWL_DELAY = 0.1
    both = [topic, make_topic("other")]
    for each in both:
        add_seeds(each, [site.serve("/", article("Home", "/a"))])
    CrawlLoop(BothTopics()).run()
    assert sorted(site.paths) == ["/", "/", "/a", "/a", "/robots.txt"]
    assert min(gaps(site)) >= 0.1


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_keeps_us_from_the_whole_host(topic, site, status, quick_retries):
    site.handle("/page", lambda _: Response(status=status, headers={"Retry-After": "600"}))
    crawl(topic, site.url("/page-a"), site.url("/page-b"), patience=1)
    assert len(pages(site)) == 1
    assert Host.objects.get().ready_at > time.time() + 500
    assert sorted(Url.objects.values_list("state", flat=True)) == ["later", "waiting"]


def test_a_passing_failure_is_tried_again(topic, site, quick_retries):
    answers = iter([Response(status=500), [b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nhalf"], article("At last")])
    crawl(topic, site.handle("/flaky", lambda _: next(answers)), patience=2)
    assert topic.resources.get().title == "At last"


def test_a_lasting_failure_is_given_up_with_its_cause(topic, site, quick_retries):
    crawl(topic, url := site.serve("/", status=502), patience=2)
    assert len(pages(site)) == store.MAX_ATTEMPTS
    assert url_at(topic, url).reason == "The server answered 502 (Bad Gateway). It was tried 7 times."


def test_each_wait_is_longer_than_the_last_up_to_a_day():
    assert [store.back_off(failures) for failures in (1, 2, 3, 1000)] == [2, 10, 50, 24 * 3600]


@pytest.mark.parametrize("in_header", [False, True])
@pytest.mark.parametrize(
    ("rule", "kept", "followed"), [("noindex", 0, True), ("nofollow", 1, False), ("none", 0, False)]
)
def test_noindex_and_nofollow_are_obeyed(topic, site, in_header, rule, kept, followed):
    page = article("Home", "/next", head="" if in_header else f'<meta name="robots" content="{rule}">')
    crawl(topic, site.serve("/", page, headers={"X-Robots-Tag": rule if in_header else ""}))
    assert (topic.resources.count(), "/next" in pages(site)) == (kept, followed)


def test_every_redirect_is_checked_again(topic, site, settings):
    settings.KB_ALLOWED_NETWORKS = ["127.0.0.1/32"]
    robots(site, "User-agent: *\nDisallow: /private\n")
    add_rules(topic, [(UrlRule.Kind.PART, "shopping-cart")])
    with Site("127.0.0.2") as inner:
        targets = ["/private", "/shopping-cart", inner.url(), site.serve("/good", article("Good"))]
        seeds = [site.serve(f"/to-{n}", status=302, headers={"Location": to}) for n, to in enumerate(targets)]
        crawl(topic, *seeds)
    assert sorted(pages(site)) == ["/good", "/to-0", "/to-1", "/to-2", "/to-3"]
    assert not inner.requests
    assert "not on the public internet" in url_at(topic, inner.url()).reason


def test_redirects_without_end_come_to_an_end(topic, site):
    letters = iter("abcdefghijklmnopqrstuvwxyz")
    site.handle("/hop", lambda _: Response(status=302, headers={"Location": f"/hop-{next(letters)}"}))
    site.serve("/ping", status=302, headers={"Location": "/pong"})
    site.serve("/pong", status=302, headers={"Location": "/ping"})
    crawl(topic, site.url("/hop"), site.url("/ping"))
    assert len(pages(site)) == 11 + 2


def test_an_excluded_site_covers_its_subdomains_only(topic, site, names):
    names.update({host: ["127.0.0.1"] for host in ("shop.example", "www.shop.example", "workshop.example")})
    add_rules(topic, [(UrlRule.Kind.SITE, "shop.example")])
    crawl(topic, site.serve("/", article("Home", *(f"http://{host}:{site.port}/x" for host in names if "." in host))))
    assert {request.headers["Host"].split(":")[0] for request in site.requests} == {"127.0.0.1", "workshop.example"}


def test_a_bomb_and_a_drip_each_cost_one_url(topic, site, monkeypatch):
    def drip(_):
        yield b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n"
        for _ in range(200):
            site.pause(0.05)
            yield b"<p>"

    monkeypatch.setattr(worker, "new_fetcher", lambda: Fetcher("", ["127.0.0.0/8"], max_bytes=10**6, max_seconds=1))
    bomb = site.serve("/bomb", gzip.compress(b" " * 10**7), headers={"Content-Encoding": "gzip"})
    crawl(topic, slow := site.handle("/drip", drip), bomb, site.serve("/good", article("Good")))
    assert "larger than the limit" in url_at(topic, bomb).reason
    assert "took more than" in url_at(topic, slow).reason
    assert topic.resources.count() == 1


def test_a_slow_host_delays_no_other(topic, site):
    with Site("127.0.0.2") as slow:

        def after_the_others(_):
            for _ in range(500):
                if len(pages(site)) < 3:
                    slow.pause(0.02)
            return article(f"Waited for {len(pages(site))}")

        site.serve("/a", elsewhere("A", "/b"))
        crawl(topic, slow.handle("/slow", after_the_others), site.serve("/", elsewhere("Home", "/a")))
    assert topic.resources.get().title == "Waited for 3"


TRAPS = {
    "calendar": lambda n: f"/trap/events/{2020 + n // 12}/{n % 12 + 1:02}/",
    "growing path": lambda n: "/trap/" + "more/" * n,
    "session id": lambda n: f"/trap/page?PHPSESSID={n:032x}",
    "unknown token": lambda n: f"/trap/page?k={n * 2654435761:x}",
    "endless list": lambda n: f"/trap/list?page={n}",
}


@pytest.mark.parametrize("page", [elsewhere, article])
@pytest.mark.parametrize("trap", TRAPS)
def test_a_trap_comes_to_an_end(topic, site, trap, page, monkeypatch):
    monkeypatch.setattr(url_patterns, "MAX_MISSES", 5)
    numbers = count(1)
    site.handle("/trap/", lambda _: page("The same again", TRAPS[trap](next(numbers))))
    crawl(topic, site.url(TRAPS[trap](0)), max_pages=40)
    assert len(pages(site)) < 15


def test_when_no_host_answers_the_crawl_says_so_and_keeps_its_seeds(topic):
    crawl(topic, closed_port_url(), "http://unknown.example/")
    assert list(Url.objects.values_list("state", "attempts")) == [("waiting", 0)] * 2
    assert "No site answers" in state.what_waits(topic)


def test_seeds_are_fetched_once_their_host_is_back(topic, site, names):
    crawl(topic, f"http://wood.example:{site.port}/")
    site.serve("/", article("Back"))
    names["wood.example"] = ["127.0.0.1"]
    state.retry_sites(topic)
    crawl(topic)
    assert topic.resources.get().title == "Back"
