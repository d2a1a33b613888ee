"""When to train unasked. Early decisions teach at once; once there are many, each training costs more and adds less."""

from contextlib import suppress
from datetime import timedelta

from django.utils import timezone
from filelock import Timeout

from catalog.models import Topic
from crawler.frontier.locking import crawl_of
from crawler.learning import training_data
from crawler.learning.training import awaits_vectors, is_out_of_date, train, training_lock
from crawler.models import Crawl

CHEAP_DOCUMENTS = 500  # up to so many, there is no rest
LONGEST_REST = timedelta(minutes=30)  # after training on as many decisions as are ever used
RETRY = timedelta(minutes=5)  # at most, after a training that was killed


def train_if_due(topic: Topic) -> None:
    """Not while the topic rests from its last training, nor while this machine is busy with another."""
    if _is_resting(topic) or not is_out_of_date(topic) or awaits_vectors(topic):
        return
    with suppress(Timeout), training_lock().acquire(blocking=False):
        rest = rest_after(training_data.decided(topic).count() + topic.examples.count())
        _rest(topic, min(rest, RETRY))  # which also keeps other machines from doing the same work
        train(topic)
        _rest(topic, rest)


def rest_after(documents: int) -> timedelta:
    return LONGEST_REST * min(documents / training_data.MAX_DECISIONS, 1) * (documents > CHEAP_DOCUMENTS)


def _is_resting(topic: Topic) -> bool:
    """A rest that would be longer than any was set by a fast clock."""
    until, now = crawl_of(topic).training_rests_until, timezone.now()
    return until is not None and now < until <= now + LONGEST_REST


def _rest(topic: Topic, rest: timedelta) -> None:
    Crawl.objects.filter(pk=topic.pk).update(training_rests_until=timezone.now() + rest)
