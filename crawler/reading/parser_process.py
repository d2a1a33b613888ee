"""Runs parsers in a child process, so that a file that hangs or crashes one costs only itself."""

import os
import resource
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TypeVar, TypeVarTuple, cast

from canon.url_causes import UrlCause
from crawler.reading.document import Unreadable
from crawler.reading.limits import CHILD_MEMORY_BYTES, CHILD_SECONDS

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

_PARENT_CHECK_SECONDS = 0.25
_EXIT_SECONDS = 2


class ParserProcess:
    """One process, started when first needed and again after a file has killed it. Threads take turns."""

    def __init__(self, seconds: float = CHILD_SECONDS, memory_bytes: int = CHILD_MEMORY_BYTES) -> None:
        self._seconds = seconds
        self._memory_bytes = memory_bytes
        self._turn = threading.Lock()
        self._running: tuple[subprocess.Popen[bytes], Connection] | None = None

    def run(self, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """Calls a module-level function in the child. However it fails, the error is Unreadable."""
        with self._turn:
            connection = self._connection()
            try:
                connection.send((function, arguments))
                if not connection.poll(self._seconds):
                    raise Unreadable(
                        f"Reading the file took more than {self._seconds:g} seconds.", cause=UrlCause.TIMEOUT
                    )
                outcome = connection.recv()
            except (EOFError, OSError) as error:
                if self._was_stopped_from_outside() or self._is_short_of_memory():
                    raise Unreadable("Its reader was stopped, or could not start.", cause=UrlCause.OWN_FAULT) from error
                raise Unreadable("The file crashed its reader, or needed more memory than is allowed.") from error
            except BaseException:
                # The reply may still come, and would be taken for that of the next file.
                self._stop()
                raise
        if isinstance(outcome, Unreadable):
            if outcome.cause == UrlCause.TOO_LARGE and self._is_short_of_memory():
                outcome.cause = UrlCause.OWN_FAULT
            raise outcome
        return cast(Result, outcome)

    def close(self) -> None:
        if running := self._running:
            running[0].kill()  # frees the turn of a thread that waits on a slow file
        with self._turn:
            self._stop()

    def _was_stopped_from_outside(self) -> bool:
        """Ends the child. A file crashes it with another signal than these, which an operator or the kernel sends."""
        assert self._running
        process = self._running[0]
        with suppress(subprocess.TimeoutExpired):
            process.wait(_EXIT_SECONDS)
        self._stop()
        return process.returncode >= 0 or -process.returncode in (signal.SIGKILL, signal.SIGTERM)

    def _is_short_of_memory(self) -> bool:
        """Whether the machine allows the child less than we mean it to have."""
        cap = resource.getrlimit(resource.RLIMIT_AS)[1]
        return cap != resource.RLIM_INFINITY and cap < self._memory_bytes

    def _connection(self) -> Connection:
        if self._running and self._running[0].poll() is not None:
            self._stop()
        if not self._running:
            self._running = self._start()
        return self._running[1]

    def _start(self) -> tuple[subprocess.Popen[bytes], Connection]:
        ours, theirs = socket.socketpair()
        settings = (theirs.fileno(), os.getpid(), self._seconds, self._memory_bytes)
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import serve; serve{settings}"],
                pass_fds=[theirs.fileno()],
                env=_environment(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is for the parent, and must not be blamed on a file
            )
        ours.setblocking(True)
        return process, Connection(ours.detach())

    def _stop(self) -> None:
        if self._running:
            process, connection = self._running
            self._running = None
            process.kill()
            process.wait()
            connection.close()


def _environment() -> dict[str, str]:
    """What the child needs in order to import what we do, less our settings, which hold passwords."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("KB_")}
    # Each thread and malloc arena reserves address space, which counts against the cap on memory.
    single = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS", "MALLOC_ARENA_MAX"), "1")
    return kept | single | {"PYTHONPATH": os.pathsep.join(sys.path)}


def serve(descriptor: int, parent: int, seconds: float, memory_bytes: int) -> None:
    """The child's whole life."""
    threading.Thread(target=_follow, args=[parent], daemon=True).start()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # macOS refuses
        resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, memory_bytes))
    connection = Connection(descriptor)
    while True:
        function, arguments = connection.recv()
        # A parser that hangs while it holds the interpreter's lock stops `_follow` too; this needs no lock.
        signal.alarm(int(seconds) + 2)
        connection.send(_outcome(function, arguments))
        signal.alarm(0)
        del arguments


def _outcome(function: Callable[..., object], arguments: tuple[object, ...]) -> object:
    try:
        return function(*arguments)
    except Unreadable as refusal:
        return refusal
    except ImportError:
        return Unreadable("Its reader could not be loaded.", cause=UrlCause.OWN_FAULT)
    except MemoryError:
        return Unreadable("Reading the file needed more memory than is allowed.", cause=UrlCause.TOO_LARGE)
    except Exception as error:  # noqa: BLE001 - parsers of untrusted files fail in every way
        return Unreadable(f"The file is damaged: its reader stopped with {type(error).__name__}.")


def _follow(parent: int) -> None:
    # Linux's parent-death signal would not do: it fires when the thread that started us ends.
    while os.getppid() == parent:
        time.sleep(_PARENT_CHECK_SECONDS)
    os._exit(0)
