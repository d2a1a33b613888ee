"""Starting, pausing and limiting a crawl that django-q runs."""

from datetime import timedelta

import pytest
import time_machine
from django.db import OperationalError
from django.utils import timezone
from django.utils.module_loading import import_string
from django_q.models import OrmQ, Schedule

from crawler import tasks
from crawler.control import slots, state
from crawler.control.state import State
from crawler.engine import loop
from crawler.pipeline.seeds import add_seeds
from crawler.schedules import ROUTINES
from tests.crawling import article, crawl, pages
from tests.factories import make_topic
from tests.web import Site


@pytest.fixture
def chain(topic, site):
    """Four pages, each of which links to the next."""
    for here, there in zip("abcd", "bcda", strict=True):
        site.serve(f"/{here}", article(f"Page {here}", f"/{there}"))
    add_seeds(topic, [site.url("/a")])


def test_a_shift_serves_only_running_topics(topic, site, chain):
    tasks.shift()
    assert (pages(site), state.standing(topic).state) == ([], State.PAUSED)
    state.start(topic)
    assert state.standing(topic).state == State.RUNNING
    tasks.shift()
    assert (len(pages(site)), state.standing(topic).state) == (4, State.OUT_OF_LINKS)


@pytest.mark.parametrize(
    "step", ["tasks.retry_with_browser", *(f"engine.loop.{name}" for name in ("wake", "store", "learn_links"))]
)
def test_a_fault_in_one_topic_does_not_stop_the_crawl_of_another(site, db, monkeypatch, step):
    usual = import_string(f"crawler.{step}")

    def fail_for_ash(subject, *rest, **options):
        if getattr(subject, "topic", subject).slug == "ash":
            raise KeyError("ash")
        return usual(subject, *rest, **options)

    with Site("127.0.0.2") as other:
        for slug, where in (("ash", other), ("elm", site)):
            add_seeds(topic := make_topic(slug), [where.serve("/", article("Home"))])
            state.start(topic)
        monkeypatch.setattr(f"crawler.{step}", fail_for_ash)
        with pytest.raises(KeyError):
            tasks.shift()
    assert topic.resources.count() == 1


def test_a_paused_topic_is_left_alone(topic, site, chain):
    state.start(topic)
    state.pause(topic)
    tasks.shift()
    assert not site.requests


def test_shifts_are_queued_while_there_is_work_and_cannot_multiply(topic, chain, settings):
    settings.KB_CRAWL_SLOTS = 3
    state.start(topic)
    tasks.keep_crawling()
    assert OrmQ.objects.filter(key=slots.CLUSTER).count() == 3
    tasks.shift()
    OrmQ.objects.all().delete()
    tasks.keep_crawling()
    assert not OrmQ.objects.exists()


def test_new_work_after_a_quiet_spell_is_a_stall_only_if_no_shift_takes_it(topic, site):
    state.start(topic)
    OrmQ.objects.all().delete()
    for hours in (1, 2):
        with time_machine.travel(timezone.now() + timedelta(hours=hours)):
            tasks.keep_crawling()
    with time_machine.travel(timezone.now() + timedelta(hours=2)) as clock:
        add_seeds(topic, [site.url("/new")])
        assert state.standing(topic).state == State.RUNNING
        clock.shift(state.STALL_TIME + timedelta(minutes=1))
        tasks.keep_crawling()
        assert state.standing(topic).state == State.STALLED


def test_the_slot_of_a_dead_shift_passes_to_another(db, settings):
    settings.KB_CRAWL_SLOTS = 1
    dead = slots.take_slot()
    assert slots.take_slot() is None
    with time_machine.travel(timezone.now() + timedelta(minutes=1)):
        assert slots.take_slot()
        assert not dead.renew()


def test_a_daily_budget_holds_until_tomorrow(topic, site, chain):
    topic.daily_pages = 2
    topic.save()
    state.start(topic)
    tasks.shift()
    assert (len(pages(site)), state.standing(topic).state) == (2, State.RESTING)
    with time_machine.travel(timezone.now() + timedelta(days=1)):
        tasks.shift()
    assert len(pages(site)) == 4


def test_a_crawl_rests_while_its_queue_is_too_long(topic, chain):
    topic.max_queue = 2
    topic.save()
    state.start(topic)
    tasks.shift()
    assert state.standing(topic).why == "2 finds await review, and the crawl rests at 2."


def test_a_crawl_with_work_and_no_worker_is_stalled(topic, chain):
    state.start(topic)
    with time_machine.travel(timezone.now() + timedelta(minutes=10)):
        assert state.standing(topic).state == State.STALLED


def test_a_page_limit_counts_pages_and_not_robots_txt(topic, site, chain):
    crawl(topic, max_pages=3)
    assert site.paths == ["/robots.txt", "/a", "/b", "/c"]


def test_a_page_in_hand_outlasts_a_hiccup_of_the_database(topic, site, chain, transactional_db, monkeypatch):
    real, faults = loop.store, [OperationalError("the server has gone away")]

    def flaky(*arguments):
        if faults and pages(site):
            raise faults.pop()
        return real(*arguments)

    monkeypatch.setattr(loop, "store", flaky)
    crawl(topic)
    assert (faults, len(pages(site)), topic.resources.count()) == ([], 4, 4)


def test_migrate_installs_the_schedules_and_each_names_a_function(db):
    from django.utils.module_loading import import_string

    assert Schedule.objects.count() == len(ROUTINES)
    assert all(callable(import_string(schedule.func)) for schedule in Schedule.objects.all())
