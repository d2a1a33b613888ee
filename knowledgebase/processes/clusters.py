"""Keeps both django-q clusters running, as children of this process."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import connection

from catalog.db.errors import NewerDatabase
from knowledgebase.heartbeats import CLUSTERS
from knowledgebase.processes.schema import require_known

CHECK_SECONDS = 2
STOP_SECONDS = 5

log = logging.getLogger(__name__)


@contextmanager
def clusters() -> Iterator[None]:
    """Whichever way the block ends, no process is left behind."""
    running = {name: _spawn(name) for name in CLUSTERS}
    stopping = threading.Event()

    def watch() -> None:
        while not stopping.wait(CHECK_SECONDS):
            for name, process in running.items():
                if process.poll() is not None and _may_work():
                    log.error("The cluster “%s” ended with status %s, and is started again.", name, process.returncode)
                    _end(process)
                    running[name] = _spawn(name)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # a second Ctrl-C must not cut this short
        stopping.set()
        watcher.join()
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


def _spawn(name: str) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-Pm", "knowledgebase", "qcluster", "--name", name, "--parent", str(os.getpid())]
    # The same imports as ours, also where manage.py runs in a checkout that is not installed.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, process_group=0)


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(STOP_SECONDS)
    with suppress(ProcessLookupError, PermissionError):  # macOS says the second of a group that has emptied
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
