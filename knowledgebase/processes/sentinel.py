"""django-q's sentinel, made to outlive the sudden death of a worker."""

import fcntl
import os
import signal
import tempfile
import uuid
from threading import Event
from types import FrameType

from django_q.cluster import Sentinel
from django_q.conf import Conf

from knowledgebase.heartbeats import HeartbeatWriter
from knowledgebase.processes.schema import require_known


class ProcessLock:
    """A lock between forked processes, which the kernel frees when its holder dies."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as the cluster

    def acquire(self) -> None:
        fcntl.lockf(self._file, fcntl.LOCK_EX)

    def release(self, *_: object) -> None:
        fcntl.lockf(self._file, fcntl.LOCK_UN)

    __enter__, __exit__ = acquire, release


class RestartingSentinel(Sentinel):  # type: ignore[misc]
    """Runs a cluster in this process, until it is interrupted, its parent has gone or the database is too new."""

    def __init__(self, parent: int | None) -> None:
        # The guard sleeps on an event. One from multiprocessing would oversleep by as much as the clock is put back.
        super().__init__(Event(), Event(), uuid.uuid4(), start=False)
        self._parent = parent
        self._heart = HeartbeatWriter(Conf.CLUSTER_NAME)
        # An idle worker holds the queue's lock while it waits. Killed there, it would starve all the others for good.
        for queue in (self.task_queue, self.result_queue):
            queue._rlock, queue._wlock = ProcessLock(), ProcessLock()
            queue._reset()

    def start(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._on_signal)
        try:
            self.spawn_cluster()
            self.guard()
        finally:
            self.stop()

    def status(self) -> str:
        """The guard's loop asks this twice a second."""
        if self._parent not in (None, os.getppid()):
            raise SystemExit
        require_known()
        self._heart.beat()
        return str(super().status())

    def stop(self) -> None:
        """Every task may be cut short at any moment, so nobody is kept waiting for one to end."""
        processes = list(filter(None, [*self.pool, self.monitor, self.pusher]))
        for process in processes:
            process.kill()
        for process in processes:
            process.join()
        self._heart.stop()

    def _on_signal(self, number: int, _frame: FrameType | None) -> None:
        if os.getpid() == self.pid:
            raise SystemExit
        if number == signal.SIGTERM:  # a worker inherits this handler, and is ended so when it overruns
            os._exit(1)
