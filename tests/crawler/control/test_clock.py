"""A clock that was a day fast, and has been corrected."""

import time
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone
from django_q.brokers import get_broker
from django_q.models import OrmQ, Schedule
from django_q.scheduler import scheduler

from crawler.control import state
from crawler.control.clock import has_future_times, mend_future_times
from crawler.control.slots import take_slot
from crawler.frontier import claims, leased_queue
from crawler.frontier.robots import RobotsCache
from crawler.models import Host, LinkCheck, Url
from crawler.pipeline.seeds import add_seeds
from crawler.schedules import install_schedules
from knowledgebase import heartbeats
from knowledgebase.doctor.workers import examine_clock
from tests.crawling import article, crawl, pages
from tests.factories import make_resource
from tests.web import Site

DAY = 24 * 3600


def later(seconds):
    return time_machine.travel(time.time() + seconds)


def wait_of(site):
    return Host.objects.get(name=site.host).ready_at - time.time()


def test_a_heartbeat_sets_schedules_queued_tasks_and_slots_going_again(db, settings, monkeypatch):
    monkeypatch.setattr("django_q.scheduler.close_old_django_connections", lambda: None)
    settings.KB_CRAWL_SLOTS = 1
    install_schedules()
    with later(DAY):
        scheduler()
        heartbeats.HeartbeatWriter("shifts").beat()
        take_slot()
    assert (get_broker().queue_size(), heartbeats.machines("shifts")) == (0, [])
    assert [finding.level for finding in examine_clock()] == ["FAULT"]
    heartbeats.HeartbeatWriter("tasks").beat()
    assert get_broker().queue_size() == OrmQ.objects.filter(key="tasks").count() > 0
    assert not Schedule.objects.filter(next_run__gt=timezone.now()).exists()
    assert list(examine_clock()) == []
    assert not take_slot()  # its holder may be alive
    with later(settings.KB_LEASE_SECONDS + 1):
        assert take_slot()


def test_the_crawl_goes_on_with_its_turns_retries_and_dead_workers_leases(topic, settings):
    with Site("127.0.0.2") as rested, Site("127.0.0.3") as failing, Site("127.0.0.4") as leased:
        rested.serve("/", article("Home", "/next"))
        failing.serve("/", status=500)
        with later(DAY):
            crawl(topic, failing.url("/"))
            crawl(topic, rested.url("/"), max_pages=1)
            add_seeds(topic, [leased.url("/")])
            assert claims.claim(topic, 3, RobotsCache())
        assert "asked us to wait" not in state.what_waits(topic)
        mend_future_times()
        failing.serve("/", article("Mended"))
        with later(settings.KB_LEASE_SECONDS + 1):
            crawl(topic)
    assert (pages(rested), pages(failing), pages(leased)) == (["/", "/next"], ["/", "/"], ["/"])
    assert not Url.objects.filter(state__in=["waiting", "fetching", "later"]).exists()


def test_what_sites_asked_for_is_still_obeyed_whenever_they_asked(topic):
    with Site("127.0.0.2") as before, Site("127.0.0.3") as during, Site("127.0.0.4") as slow:
        before.serve("/", status=429, headers={"Retry-After": str(3 * DAY)})
        during.serve("/", status=429, headers={"Retry-After": "7200"})
        slow.serve("/robots.txt", "User-agent: *\nCrawl-delay: 600", content_type="text/plain")
        crawl(topic, before.url("/"))
        with later(DAY):
            crawl(topic, during.url("/"), slow.url("/"))
        mend_future_times()
        mend_future_times()
        assert [wait_of(before), wait_of(during), wait_of(slow)] == pytest.approx([3 * DAY, 7200, 600], abs=60)
        crawl(topic)
    assert (pages(before), pages(during), pages(slow)) == (["/"], ["/"], [])


def test_only_the_checks_that_the_fast_clock_put_off_are_brought_forward(topic):
    def checked():
        return LinkCheck.objects.create(
            resource=make_resource(topic), checked_at=timezone.now(), due_at=time.time() + 14 * DAY
        )

    checked()
    assert not has_future_times()
    with later(DAY):
        put_off, held = checked(), checked()
        leased_queue.claim(held)
        take_slot()
    mend_future_times()
    with later(timedelta(minutes=21).total_seconds()):
        assert list(leased_queue.due(LinkCheck.objects.all())) == [put_off, held]
