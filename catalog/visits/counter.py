"""Counts in memory and stores every few seconds, so that no visitor's request waits for the database's write lock."""

import atexit
import logging
from collections import defaultdict
from contextlib import closing
from datetime import date
from threading import Lock, Timer

from django.db import Error, connection

from canon.urls import text_key
from catalog.models import Topic, VisitCount
from catalog.models.topic import MAX_KEYWORD_CHARS
from catalog.visits.storing import Increment, add_counts, this_month

FLUSH_SECONDS = 10
MAX_WAITING_KEYS = 2000  # for each topic and action. Past that, only the total rises until the next flush.

log = logging.getLogger(__name__)


class VisitCounter:
    def __init__(self) -> None:
        self._waiting: dict[tuple[int, date, str], dict[int, Increment]] = defaultdict(dict)
        self._timer: Timer | None = None
        self._counting, self._flushing = Lock(), Lock()

    def count_search(self, topic: Topic, text: str, found_nothing: bool) -> None:
        """Capitals and spacing make no difference. A query too long to be a keyword counts only towards the total."""
        query = "".join(filter(str.isprintable, " ".join(text.split()))).strip()
        key = text_key(query.casefold()) if 0 < len(query) <= MAX_KEYWORD_CHARS else None
        self._count(topic, VisitCount.Action.SEARCHED, key, query)
        if found_nothing:
            self._count(topic, VisitCount.Action.FOUND_NOTHING, key, query)

    def count_resource(self, topic: Topic, action: VisitCount.Action, resource_id: int) -> None:
        self._count(topic, action, resource_id)

    def flush(self) -> None:
        """Store what is waiting. Counts that the database refuses are dropped."""
        with self._flushing:
            with self._counting:
                waiting, self._waiting = self._waiting, defaultdict(dict)
                if self._timer:
                    self._timer.cancel()
                self._timer = None
            for (topic_id, month, action), increments in waiting.items():
                try:
                    add_counts(topic_id, month, action, increments)
                except Error as error:
                    log.warning("Some counts of visitors were not stored: %s", error)

    def _count(self, topic: Topic, action: str, key: int | None, query: str = "") -> None:
        with self._counting:
            increments = self._waiting[topic.pk, this_month(), action]
            increments.setdefault(VisitCount.TOTAL, Increment()).times += 1
            if key is not None and (key in increments or len(increments) <= MAX_WAITING_KEYS):
                increments.setdefault(key, Increment(query)).times += 1
            if not self._timer:
                self._timer = Timer(FLUSH_SECONDS, self._flush_in_thread)
                self._timer.daemon = True
                self._timer.start()

    def _flush_in_thread(self) -> None:
        with closing(connection):
            self.flush()


counter = VisitCounter()
atexit.register(counter.flush)
