from datetime import timedelta

import pytest
from django.utils import timezone
from filelock import FileLock

from crawler.learning import pacing
from crawler.learning.refresh import retrain_now
from crawler.learning.training import is_out_of_date, training_lock
from crawler.tasks import keep_up
from tests.writing import make_find, make_verdicts


@pytest.fixture
def topic(topic):
    topic.refresh_from_db()  # as a task would find it
    return topic


@pytest.fixture
def costly(monkeypatch):
    monkeypatch.setattr(pacing, "rest_after", lambda _: pacing.LONGEST_REST)


def decide_after_training(topic):
    make_verdicts(topic, 1)
    keep_up()
    assert not is_out_of_date(topic)
    make_find(topic, "Milling", status="approved")


@pytest.mark.parametrize(("documents", "minutes"), [(0, 0), (500, 0), (1_000, 3), (10_000, 30), (80_000, 30)])
def test_the_rest_grows_with_the_cost_of_training(documents, minutes):
    assert pacing.rest_after(documents) == timedelta(minutes=minutes)


def test_an_early_decision_teaches_at_once(topic):
    decide_after_training(topic)
    keep_up()
    assert not is_out_of_date(topic)


@pytest.mark.parametrize(("minutes_later", "is_trained"), [(29, False), (31, True), (-24 * 60, True)])
def test_a_costly_training_waits_out_its_rest_unless_the_clock_was_fast(
    topic, costly, time_machine, minutes_later, is_trained
):
    decide_after_training(topic)
    time_machine.move_to(timezone.now() + timedelta(minutes=minutes_later))
    keep_up()
    assert is_out_of_date(topic) != is_trained


def test_a_person_need_not_wait_for_the_rest(topic, costly):
    decide_after_training(topic)
    retrain_now(topic)
    assert not is_out_of_date(topic)


def test_a_training_that_died_is_tried_again_soon_but_not_at_once(topic, costly, time_machine, monkeypatch):
    def die(_):
        raise MemoryError

    make_verdicts(topic, 1)
    with monkeypatch.context() as patch:
        patch.setattr(pacing, "train", die)
        with pytest.raises(MemoryError):
            keep_up()
    keep_up()
    assert is_out_of_date(topic)
    time_machine.move_to(timezone.now() + pacing.RETRY)
    keep_up()
    assert not is_out_of_date(topic)


def test_a_machine_does_not_begin_a_second_training_beside_the_first(topic):
    make_verdicts(topic, 1)
    with FileLock(training_lock().lock_file):
        keep_up()
    assert is_out_of_date(topic)
    keep_up()
    assert not is_out_of_date(topic)
