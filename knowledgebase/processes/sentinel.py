"""django-q's sentinel, made to run workers only while there are tasks, and to outlive their sudden death."""

import logging
import multiprocessing
import os
import signal
import time
import uuid
from contextlib import suppress
from pathlib import Path
from threading import Event, RLock
from types import FrameType
from typing import Any

from django.conf import settings
from django.db import connections
from django_q.cluster import Sentinel
from django_q.conf import Conf
from django_q.scheduler import scheduler
from django_q.status import Stat

from crawler.control.slots import CLUSTER as SHIFTS
from crawler.engine.prefork import prepare_to_fork
from knowledgebase.heartbeats import HeartbeatWriter
from knowledgebase.processes.schema import require_known
from knowledgebase.processes.task_feed import run_tasks

SCHEDULE_SECONDS = 30

log = logging.getLogger(__name__)


def load_tasks() -> None:
    """Before forking. What only some tasks need, such as scikit-learn, they import themselves."""
    prepare_to_fork(["crawler.tasks"])


def choose_cluster(name: str) -> None:
    """django-q chooses as it is imported, which is before the clusters are forked."""
    options: dict[str, Any] = settings.Q_CLUSTER
    Conf.CLUSTER_NAME = name
    for option, value in options["ALT_CLUSTERS"].get(name, {}).items():
        setattr(Conf, option.upper(), value)
    with suppress(OSError):  # on Linux, this is the name that `top` shows
        Path("/proc/self/comm").write_text(f"kb-{name}")


class RestartingSentinel(Sentinel):  # type: ignore[misc]
    """Runs a cluster in this process, until it is interrupted, its parent has gone or the database is too new."""

    def __init__(self, parent: int | None) -> None:
        super().__init__(Event(), Event(), uuid.uuid4(), start=False)
        self._parent = parent
        self._heart = HeartbeatWriter(Conf.CLUSTER_NAME)

    def start(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._on_signal)
        try:
            self.guard()
        finally:
            self.stop()

    def guard(self) -> None:
        scheduled_at = time.monotonic()
        while self._parent in (None, os.getppid()):
            require_known()
            self._heart.beat()
            self._check_workers()
            if time.monotonic() >= scheduled_at + SCHEDULE_SECONDS:
                scheduled_at = time.monotonic()
                scheduler(broker=self.broker)
            for _ in range(self._workers_wanted()):
                self._fork_worker()
            Stat(self).save()
            time.sleep(Conf.GUARD_CYCLE)

    def status(self) -> str:
        return str(Conf.WORKING if self.pool else Conf.IDLE)

    def spawn_worker(self) -> None:
        """django-q would replace each worker that ends. Here the next one waits until there is a task for it."""

    def stop(self) -> None:
        """Every task may be cut short at any moment, so nobody is kept waiting for one to end."""
        for process in self.pool:
            process.kill()
        for process in self.pool:
            process.join()
        self._heart.stop()

    def _check_workers(self) -> None:
        """A timer counts down the seconds that a task has left, and is negative between tasks."""
        for process in list(self.pool):
            seconds = process.timer.value
            if not process.is_alive() or seconds == 0:
                process.kill()  # django-q only asks it to end, which one that is stuck in C code never hears
                self.reincarnate(process)
            elif seconds > 0:
                process.timer.value = max(seconds - Conf.GUARD_CYCLE, 0)

    def _workers_wanted(self) -> int:
        room: int = self.pool_size - len(self.pool)
        if Conf.CLUSTER_NAME != SHIFTS:  # most routines end at once, so that one worker can run them all
            room = min(room, 1)
        try:
            return room and min(room, int(self.broker.queue_size()))
        except Exception as error:  # noqa: BLE001 - the brokers share no narrower class
            log.warning("The queue of tasks cannot be read: %s", error)
            return 0

    def _fork_worker(self) -> None:
        connections.close_all()
        # A lock between the processes would stay locked if the worker were killed while it held it.
        timer = multiprocessing.Value("f", -1, lock=RLock())  # type: ignore[call-overload]
        process: Any = multiprocessing.get_context("fork").Process(
            target=run_tasks, args=(self.broker, timer, self.timeout)
        )
        process.timer = timer
        process.start()
        self.pool.append(process)

    def _on_signal(self, number: int, _frame: FrameType | None) -> None:
        if os.getpid() == self.pid:
            raise SystemExit
        if number == signal.SIGTERM:  # a worker inherits this handler
            os._exit(1)
