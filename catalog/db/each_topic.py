"""Keeps a lasting fault in one topic from starving the others, in work that is done for all of them in turn."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from catalog.models import Topic

log = logging.getLogger(__name__)


class TopicFaults:
    """Holds faults back until the work is done. The first is then raised, so that the task is listed as failed."""

    def __init__(self, *raised_at_once: type[Exception]) -> None:
        self._raised_at_once = raised_at_once
        self._first: Exception | None = None
        self.topic_ids: set[int] = set()

    @contextmanager
    def held(self, topic: Topic) -> Iterator[None]:
        try:
            yield
        except self._raised_at_once:
            raise
        except Exception as error:
            error.add_note(f"In the topic {topic.slug}.")
            if self._first:
                log.exception("A further fault in the same task")
            self._first = self._first or error
            self.topic_ids.add(topic.pk)

    def raise_first(self) -> None:
        if self._first:
            raise self._first


def for_each_topic(topics: Iterable[Topic], *steps: Callable[[Topic], object]) -> None:
    """Every step is tried for every topic, whatever came of the others."""
    faults = TopicFaults()
    for topic in topics:
        for step in steps:
            with faults.held(topic):
                step(topic)
    faults.raise_first()
