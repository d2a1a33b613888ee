import time
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from crawler.frontier import claims, states
from crawler.frontier.robots import RobotsCache
from crawler.models import Host, Url
from crawler.pipeline.context import TopicContext
from crawler.pipeline.results import ClaimResult, HostUse, PageResult
from crawler.pipeline.seeds import add_seeds, offer, refetch, remove_seeds, seeds_of
from crawler.pipeline.store import store
from tests.factories import make_topic


@pytest.fixture
def clock():
    with time_machine.travel(timezone.now()) as clock:
        yield clock


def claim(topic, most=10):
    return claims.claim(topic, most, RobotsCache())


def finish(topic, held, reason):
    store(TopicContext(topic), [ClaimResult(held, HostUse(time.time()), PageResult(Url.State.OFF_TOPIC, reason))])


def test_the_best_url_of_each_host_is_claimed_best_first(topic):
    for address, priority in {"a.example/1": 0.1, "a.example/2": 0.9, "b.example/1": 0.5, "c.example/1": 0.2}.items():
        offer(topic, [f"http://{address}"], "A test.", priority)
    assert [held.url.address for held in claim(topic, 2)] == ["http://a.example/2", "http://b.example/1"]


def test_a_host_has_one_lease_across_ports_schemes_and_topics(topic):
    other = make_topic("other")
    add_seeds(topic, ["http://a.example/", "https://a.example:8443/x"])
    add_seeds(other, ["http://a.example/y"])
    assert [len(claim(topic)), len(claim(topic)), len(claim(other))] == [1, 0, 0]


def test_subdomains_do_not_crowd_out_other_sites(topic):
    offer(topic, [f"http://s{n}.blogs.org/" for n in range(5)], "A test.", 0.9)
    offer(topic, ["http://small.org/"], "A test.", 0.1)
    assert "http://small.org/" in [held.url.address for held in claim(topic, 3)]


def test_a_host_rests_for_the_delay(topic, settings, clock):
    settings.KB_CRAWL_DELAY = 20
    add_seeds(topic, ["http://a.example/1", "http://a.example/2"])
    finish(topic, claim(topic)[0], "Done.")
    clock.shift(15)
    assert not claim(topic)
    clock.shift(6)
    assert claim(topic)


def test_an_expired_lease_passes_to_another_and_the_late_writer_is_refused(topic, clock):
    add_seeds(topic, ["http://a.example/"])
    [late] = claim(topic)
    clock.shift(timedelta(minutes=1))
    states.wake(topic)
    [heir] = claim(topic)
    finish(topic, late, "Too late.")
    url = Url.objects.get()
    assert (url.state, url.expiries, url.attempts, Host.objects.get().lease) == ("fetching", 1, 0, heir.lease)
    finish(topic, heir, "In time.")
    assert Url.objects.get().reason == "In time."


def test_a_renewed_lease_holds(topic, clock):
    add_seeds(topic, ["http://a.example/"])
    held = claim(topic)
    for _ in range(3):
        clock.shift(20)
        claims.renew(topic, held)
        states.wake(topic)
    assert not claim(topic)
    assert Url.objects.get().expiries == 0


def test_a_url_that_kills_every_worker_is_given_up(topic, clock):
    add_seeds(topic, ["http://a.example/"])
    for _ in range(states.MAX_EXPIRIES):
        assert claim(topic)
        clock.shift(timedelta(minutes=1))
        states.wake(topic)
    assert Url.objects.get().state == "failed"


def test_addresses_that_differ_in_case_or_past_any_key_length_are_different_urls(topic):
    long = "http://a.example/" + "x" * 1500
    assert add_seeds(topic, ["http://a.example/Oak", "http://a.example/oak", long + "a", long + "b"]) == 4
    assert add_seeds(topic, ["http://a.example/Oak"]) == 0


def test_a_removed_seed_is_not_fetched_until_it_is_asked_for_again(topic):
    add_seeds(topic, ["http://a.example/"])
    remove_seeds(topic, seeds_of(topic))
    assert not claims.has_work(topic, 60)
    refetch(Url.objects.all())
    assert claim(topic)
