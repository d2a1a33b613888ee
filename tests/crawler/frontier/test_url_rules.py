import pytest

from crawler.frontier.url_rules import Exclusions, add_rule, add_rules, remove_rule
from crawler.models import UrlRule
from tests.factories import make_resource, make_topic
from tests.watching import fresh, make_url


@pytest.mark.parametrize(
    ("kind", "pattern", "address", "matches"),
    [
        ("site", "example.com", "https://shop.example.com/a", True),
        ("site", "example.com", "http://example.com:8080/", True),
        ("site", "example.com", "https://notexample.com/", False),
        ("site", "example.com", "https://example.com.au/example.com", False),
        ("part", "alumni", "https://a.org/Alumni/news", True),
        ("part", "alumni", "https://alumni.org/news", False),
        ("part", "a.org/shop", "https://a.org/shop/1", True),
        ("part", "über uns", "https://a.org/%C3%9Cber%20uns", True),
        ("part", "%c3%9cber", "https://a.org/%C3%9Cber", True),
    ],
)
def test_what_a_rule_matches(kind, pattern, address, matches):
    assert bool(Exclusions([UrlRule(kind=kind, pattern=pattern)]).match(address)) is matches


@pytest.mark.parametrize(("kind", "pattern"), [("site", "Shop.org"), ("part", "cart")])
def test_a_rule_clears_frontier_and_queue_only_flags_the_approved_and_can_be_taken_back(topic, kind, pattern):
    waiting, other = make_url(topic, "https://www.shop.org/cart/1"), make_url(topic, "https://a.org/")
    fetched = make_url(topic, "https://shop.org/cart/2", "off topic")
    elsewhere = make_url(make_topic("other"), "https://shop.org/cart/1")
    queued = make_resource(topic, url="https://shop.org/cart/3")
    approved = make_resource(topic, url="https://shop.org/cart/4", status="approved")
    pinned = make_resource(topic, url="https://shop.org/cart/5", keep_in_queue=True)

    rule = add_rule(topic, kind, pattern)
    states = [fresh(url).state for url in (waiting, other, fetched, elsewhere)]
    assert states == ["excluded", "waiting", "off topic", "waiting"]
    assert pattern.lower() in fresh(waiting).reason
    assert fresh(waiting).site.rank is None
    assert list(topic.resources.queued()) == [pinned]
    assert (fresh(approved).status, fresh(approved).flag) == ("approved", fresh(waiting).reason)

    remove_rule(rule)
    assert (fresh(waiting).state, fresh(waiting).site.rank) == ("waiting", 0.5)
    assert set(topic.resources.queued()) == {queued, pinned}
    assert fresh(approved).flag == ""


def test_what_another_rule_matches_too_passes_to_that_rule(topic):
    url, queued = make_url(topic, "https://shop.org/cart"), make_resource(topic, url="https://shop.org/cart/1")
    approved = make_resource(topic, url="https://shop.org/cart/2", status="approved")
    site, part = add_rules(topic, [("site", "shop.org"), ("part", "cart")])
    remove_rule(site)
    assert (fresh(url).state, fresh(url).rule, fresh(queued).aside) == ("excluded", part, "rule")
    assert fresh(approved).flag == fresh(queued).reason == "Its address holds the excluded part “cart”."


def test_a_flag_from_elsewhere_outlasts_a_rule(topic):
    approved = make_resource(topic, url="https://shop.org/", status="approved", flag="It has moved.")
    remove_rule(add_rule(topic, "site", "shop.org"))
    assert fresh(approved).flag == "It has moved."


def test_a_rule_is_saved_once_and_a_bad_one_stops_its_whole_list(topic):
    assert add_rule(topic, "site", "shop.org") == add_rule(topic, "site", "https://www.SHOP.org/")
    with pytest.raises(ValueError, match="is a page"):
        add_rules(topic, [("part", "cart"), ("site", "a.org/page")])
    assert not topic.rules.filter(kind="part").exists()
