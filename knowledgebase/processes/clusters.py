"""Keeps both django-q clusters running. They are forked from one process, so that they share its memory."""

import logging
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.process import BaseProcess

from django.core.management import call_command
from django.core.management.base import CommandError
from django.db import connection, connections

from catalog.db.errors import NewerDatabase
from knowledgebase.heartbeats import CLUSTERS
from knowledgebase.processes.schema import require_known

CHECK_SECONDS = 2
STOP_SECONDS = 5

log = logging.getLogger(__name__)


@contextmanager
def clusters() -> Iterator[None]:
    """Runs `work` as a child, since a process with threads must not fork. However the block ends, so does that."""
    work, stopping = _spawn_work(), threading.Event()

    def watch() -> None:
        nonlocal work
        while not stopping.wait(CHECK_SECONDS):
            if work.poll() is not None and _may_work():
                log.error("The workers ended with status %s, and are started again.", work.returncode)
                work = _spawn_work()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # a second Ctrl-C must not cut this short
        stopping.set()
        watcher.join()
        work.terminate()
        with suppress(subprocess.TimeoutExpired):
            work.wait(STOP_SECONDS * (len(CLUSTERS) + 1))
        work.kill()
        work.wait()


def run_clusters(parent: int | None) -> None:
    """Until this process is interrupted, or its parent has gone. No process is left behind."""
    running: dict[str, BaseProcess] = {}
    try:
        for name in CLUSTERS:
            running[name] = _fork(name)
        while parent in (None, os.getppid()):
            time.sleep(CHECK_SECONDS)
            for name, process in running.items():
                if not process.is_alive() and _may_work():
                    log.error("The cluster “%s” ended with status %s, and is started again.", name, process.exitcode)
                    _end(process)
                    running[name] = _fork(name)
    finally:
        for number in (signal.SIGINT, signal.SIGTERM):  # a second one must not cut this short
            signal.signal(number, signal.SIG_IGN)
        for process in running.values():
            _end(process)


def treat_signals_as_interrupts() -> None:
    """So that a service manager, or a terminal that closes, stops us as tidily as Ctrl-C does."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
        signal.signal(signal.SIGHUP, signal.default_int_handler)


def _may_work() -> bool:
    """Workers pause for as long as the database is of a later version. Each cluster said so as it ended."""
    try:
        require_known()
    except NewerDatabase:
        return False
    finally:
        connection.close()
    return True


def _spawn_work() -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-Pm", "knowledgebase", "work", "--parent", str(os.getpid())]
    # The same imports as ours, also where manage.py runs in a checkout that is not installed.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, process_group=0)


def _fork(name: str) -> BaseProcess:
    connections.close_all()
    process = multiprocessing.get_context("fork").Process(target=_run_cluster, args=(name, os.getpid()))
    process.start()
    return process


def _run_cluster(name: str, parent: int) -> None:
    os.setpgid(0, 0)  # so that its workers can be found, should it be killed
    try:
        with suppress(KeyboardInterrupt):
            call_command("qcluster", name=name, parent=parent)
    except CommandError as error:
        sys.exit(str(error))


def _end(process: BaseProcess) -> None:
    assert process.pid
    process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    while process.is_alive() and time.monotonic() < deadline:  # `join` would also wait for its orphans
        time.sleep(0.05)
    with suppress(ProcessLookupError, PermissionError):  # macOS says the second of a group that has emptied
        os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.join()
