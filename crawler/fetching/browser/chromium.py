"""A worker's side of Chromium: starts the driver, answers its requests, and replaces it when it fails."""

import logging
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from multiprocessing import Pipe
from textwrap import shorten

import psutil

from canon.url_causes import UrlCause
from crawler.fetching.browser.lockdown import CONTENT_POLICY
from crawler.fetching.browser.messages import (
    OUT_OF_MEMORY,
    BrowserReply,
    BrowserRequest,
    DriverStatus,
    PageSnapshot,
    RenderOrder,
)
from crawler.fetching.errors import FetchError
from crawler.fetching.response import ROBOTS_TOKEN, Response

MAX_START_SECONDS = 45.0
MAX_SCRIPT_SECONDS = 25.0  # for one page, not counting the time that its requests take
MAX_STOP_SECONDS = 5.0
MAX_MEMORY_BYTES = 1_000_000_000
MAX_DETAIL_CHARS = 300
NOT_STARTED = "The browser could not be started. `knowledgebase doctor` says why."
USER_AGENT = f"Mozilla/5.0 (compatible; {ROBOTS_TOKEN}/1.0)"  # what scripts see

Answerer = Callable[[BrowserRequest], BrowserReply | None]

log = logging.getLogger(__name__)


def what_is_missing(program: str) -> str:
    """What must be done before pages can be rendered with a program. Empty if nothing."""
    if not shutil.which(program):
        return f"There is no program {program}. Install Chromium, and give its full path."
    return "" if find_spec("playwright") else "Install knowledgebase with the extra `browser`."


class BrowserFault(FetchError):
    """Our browser failed, which says nothing about the page."""

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message, transient=True, cause=UrlCause.OWN_FAULT)
        self.detail = shorten(detail.partition("<launching>")[0], MAX_DETAIL_CHARS)  # the rest is Chromium's log


class Chromium:
    """Renders one page at a time. It starts when it is first needed, and again after any failure."""

    def __init__(self, program: str) -> None:
        self._program = program
        self._driver: DriverProcess | None = None

    def render(self, page: Response, answer: Answerer, *, runs_timers: bool = False) -> str:
        """The markup once scripts have run. Raises FetchError.

        If it `runs_timers`, the page's clock is then put forward, so that `answer` hears what it would reload.
        """
        headers = {"Content-Type": _html_type(page), "Content-Security-Policy": CONTENT_POLICY}
        order = RenderOrder(page.url, BrowserReply(page.body, headers), USER_AGENT, runs_timers)
        try:
            if not self._driver:
                self._driver = DriverProcess(self._program)
                self._driver.wait_until_ready()
            snapshot = self._driver.render(order, answer)
        except BaseException as error:
            if isinstance(error, BrowserFault):
                log.warning("%s %s", error, error.detail)
            self.close()
            raise
        if snapshot.html is None:
            raise FetchError("Its scripts made a page that is too large to read.", cause=UrlCause.TOO_LARGE)
        return snapshot.html

    def close(self) -> None:
        driver, self._driver = self._driver, None
        if driver:
            driver.stop()


class DriverProcess:
    def __init__(self, program: str) -> None:
        self._folder = tempfile.mkdtemp(prefix="kb-browser-")
        self._pipe, theirs = Pipe()
        arguments = [str(theirs.fileno()), shutil.which(program) or program, self._folder, str(MAX_MEMORY_BYTES)]
        # It gets none of our settings, which hold secrets.
        environment = {"PATH": os.environ.get("PATH", os.defpath), "PYTHONPATH": os.pathsep.join(sys.path)}
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "crawler.fetching.browser.driver", *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=environment | {"HOME": self._folder, "TMPDIR": self._folder},
                start_new_session=True,  # so that it outlives a signal to our group, and can clear up
            )
        except OSError as error:
            shutil.rmtree(self._folder)
            raise BrowserFault(NOT_STARTED, str(error)) from error
        finally:
            theirs.close()

    def wait_until_ready(self) -> None:
        status = DriverStatus("It did not answer.")
        with suppress(EOFError, OSError):
            if self._pipe.poll(MAX_START_SECONDS):
                status = self._pipe.recv()
        if status.trouble:
            raise BrowserFault(NOT_STARTED, status.trouble)

    def render(self, order: RenderOrder, answer: Answerer) -> PageSnapshot:
        seconds_left = MAX_SCRIPT_SECONDS
        message: object = order
        while True:
            began = time.monotonic()
            received = self._exchange(message, seconds_left)
            seconds_left -= time.monotonic() - began
            if isinstance(received, PageSnapshot):
                return received
            if isinstance(received, DriverStatus):
                raise self._why_it_stopped(received.trouble)
            message = answer(received)

    def stop(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()  # which tells it to end
        try:
            self._process.wait(MAX_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            driver = psutil.Process(self._process.pid)
            for process in [*driver.children(recursive=True), driver]:
                with suppress(psutil.Error):
                    process.kill()
            self._process.wait()
        self._pipe.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _exchange(self, message: object, seconds: float) -> BrowserRequest | PageSnapshot | DriverStatus:
        try:
            self._pipe.send(message)
            if seconds > 0 and self._pipe.poll(seconds):
                received: BrowserRequest | PageSnapshot | DriverStatus = self._pipe.recv()
                return received
        except (EOFError, OSError):
            return DriverStatus("Its driver ended.")
        reason = f"The browser did not finish with it in {MAX_SCRIPT_SECONDS:g} seconds."
        raise FetchError(reason, transient=True, cause=UrlCause.TIMEOUT)

    def _why_it_stopped(self, detail: str) -> FetchError:
        self.stop()
        if self._process.returncode == OUT_OF_MEMORY:
            reason = f"The browser took more than {MAX_MEMORY_BYTES // 10**6:,} MB of memory for it."
            return FetchError(reason, transient=True, cause=UrlCause.TOO_LARGE)
        return BrowserFault("The browser stopped, and has been replaced.", detail)


def _html_type(page: Response) -> str:
    """A page that is mislabelled would be shown as text, or downloaded."""
    _, semicolon, charset = page.content_type.partition(";")
    return "text/html" + semicolon + charset
