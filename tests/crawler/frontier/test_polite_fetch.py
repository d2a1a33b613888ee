from itertools import pairwise

import pytest

from crawler.fetching.client import FetchError
from crawler.frontier.polite_fetch import Busy, Refused, visit
from crawler.frontier.url_rules import Exclusions, add_rules
from crawler.models import UrlRule
from crawler.pipeline.context import new_fetcher


@pytest.fixture
def fetcher(db):
    with new_fetcher() as fetcher:
        yield fetcher


def test_robots_txt_and_each_redirect_take_a_turn(site, fetcher, settings):
    settings.KB_CRAWL_DELAY = 0.1
    site.serve("/new", "Oak")
    made = visit(site.serve("/old", status=301, headers={"Location": "/new"}), fetcher)
    assert (made.reply.body, [reply.status for reply in made.redirects]) == (b"Oak", [301])
    assert site.paths == ["/robots.txt", "/old", "/new"]
    assert all(later.start - earlier.end >= 0.1 for earlier, later in pairwise(site.requests))


@pytest.mark.parametrize("target", ["/private", "/shopping-cart"])
def test_a_redirect_cannot_lead_past_a_rule(topic, site, fetcher, target):
    site.serve("/robots.txt", "User-agent: *\nDisallow: /private")
    add_rules(topic, [(UrlRule.Kind.PART, "shopping-cart")])
    with pytest.raises(Refused):
        visit(site.serve("/", status=302, headers={"Location": target}), fetcher, exclusions=Exclusions.of(topic))
    assert target not in site.paths


def test_a_host_that_asked_for_time_is_not_waited_for(site, fetcher):
    visit(site.serve("/", status=429, headers={"Retry-After": "600"}), fetcher)
    with pytest.raises(Busy):
        visit(site.url(), fetcher)


def test_a_circle_of_redirects_ends(site, fetcher):
    with pytest.raises(FetchError, match="circle"):
        visit(site.serve("/", status=302, headers={"Location": "/"}), fetcher)
