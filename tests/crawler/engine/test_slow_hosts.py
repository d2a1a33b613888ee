"""Hosts that hang are backed off and hold up no others, and slow ones are still crawled."""

import threading
from contextlib import ExitStack

from crawler.engine import loop
from crawler.fetching.client import Fetcher
from crawler.frontier import claims
from crawler.frontier.claims import ClaimLimits
from crawler.frontier.robots import RobotsCache
from crawler.models import Site as SiteRow
from crawler.pipeline import worker
from crawler.pipeline.seeds import add_seeds
from tests.crawling import article, crawl, elsewhere, pages
from tests.web import LOOPBACK, Site


def test_a_site_that_hangs_has_a_failure_on_record_and_is_left_alone(topic, site, monkeypatch):
    monkeypatch.setattr(worker, "new_fetcher", lambda: Fetcher("", LOOPBACK, max_seconds=0.5))
    site.handle("/hang", lambda _: site.pause(30) or "")
    crawl(topic, site.url("/hang-a"), site.url("/hang-b"))
    row = SiteRow.objects.get()
    assert (len(pages(site)), row.failures) == (1, 1)
    assert "took more than" in row.problem
    assert row.reply_seconds >= 0.5


def test_a_window_full_of_stalled_requests_holds_up_no_other_host(topic, site, monkeypatch):
    monkeypatch.setattr(loop, "MIN_WINDOW", 2)
    monkeypatch.setattr(loop, "MAX_WINDOW", 2)
    monkeypatch.setattr(worker, "STALL_SECONDS", 0.1)
    reached = threading.Event()
    site.handle("/last", lambda _: reached.set() or elsewhere("Last"))
    with ExitStack() as stack:
        slow = [stack.enter_context(Site(f"127.0.0.{number}")) for number in (2, 3, 4)]
        seeds = [each.handle("/a", lambda _: article("In time") if reached.wait(10) else "Late") for each in slow]
        crawl(topic, site.serve("/", elsewhere("Home", "/last")), *seeds)
    assert topic.resources.get().addresses.count() == 3


def test_claims_keep_to_the_room_for_slow_and_untried_sites(topic):
    paces = {"quick": 0.1, "untried": None, "slow": 60, "slower": 60}
    add_seeds(topic, [f"http://{name}.example/" for name in paces])
    for name, seconds in paces.items():
        SiteRow.objects.filter(origin=f"http://{name}.example").update(reply_seconds=seconds)

    def claimed(**limits):
        return [each.url.site.reply_seconds for each in claims.claim(topic, 8, RobotsCache(), ClaimLimits(**limits))]

    assert claimed(slow_sites=0, untried_sites=False) == [0.1]
    assert claimed(slow_sites=0) == [None]
    assert claimed(slow_sites=1) == [60]


def test_slow_sites_take_turns_until_all_are_crawled(topic, monkeypatch):
    monkeypatch.setattr(loop, "MAX_SLOW_SITES", 1)
    with Site("127.0.0.2") as one, Site("127.0.0.3") as other:
        seeds = [each.handle("/a", lambda _, s=each: s.pause(0.2) or article(s.host)) for each in (one, other)]
        add_seeds(topic, seeds)
        SiteRow.objects.update(reply_seconds=60)
        crawl(topic)
    first, second = sorted((one.requests[-1], other.requests[-1]), key=lambda request: request.start)
    assert first.end <= second.start
    assert topic.resources.count() == 2
