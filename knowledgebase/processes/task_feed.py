"""A worker that takes its own tasks from the broker, and stores its own results.

django-q has two more processes for that, with queues between them that a killed worker would leave locked for good.
"""

import gc
import time
from queue import SimpleQueue
from threading import Event
from typing import Any

from django_q.brokers import Broker
from django_q.monitor import monitor
from django_q.pusher import pusher
from django_q.worker import worker

from canon.allocator import return_free_memory

IDLE_SECONDS = 2  # after which a worker leaves, and so gives back all the memory that its tasks took
RETIRED = -2  # on a worker's timer, it tells django-q that the worker left of its own accord
STOP = "STOP"


def run_tasks(broker: Broker, timer: Any, timeout: int) -> None:
    """A worker's whole life."""
    results: SimpleQueue[object] = SimpleQueue()
    worker(TaskFeed(broker, results, timer), results, timer, timeout)
    _store(results, broker)


class TaskFeed:
    """What django-q's worker takes for its queue of tasks."""

    def __init__(self, broker: Broker, results: SimpleQueue[object], timer: Any) -> None:
        self._broker, self._results, self._timer = broker, results, timer
        self._tasks: SimpleQueue[object] = SimpleQueue()
        self._only_once = Event()
        self._only_once.set()

    def get(self) -> object:
        _store(self._results, self._broker)
        # Workers seldom look for cycles, so a shift's robots.txt rules and rows would pile up for many thousand pages.
        gc.collect()
        return_free_memory()
        deadline = time.monotonic() + IDLE_SECONDS
        while self._tasks.empty():
            if time.monotonic() > deadline:
                self._timer.value = RETIRED
                return STOP
            pusher(self._tasks, self._only_once, self._broker)
        return self._tasks.get()


def _store(results: SimpleQueue[object], broker: Broker) -> None:
    results.put(STOP)
    monitor(results, broker)
