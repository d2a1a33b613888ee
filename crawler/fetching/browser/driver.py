"""The child process that drives Chromium. It passes each request to its worker, and ends when that worker does."""

import os
import shutil
import socket
import sys
import threading
from contextlib import suppress
from html import escape
from multiprocessing.connection import Connection, wait
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Error, Page, Route, sync_playwright

from crawler.fetching.browser.lockdown import REMOVE_INTERFACES, chromium_flags
from crawler.fetching.browser.messages import (
    OUT_OF_MEMORY,
    BrowserReply,
    BrowserRequest,
    DriverStatus,
    PageSnapshot,
    RenderOrder,
)

MAX_HTML_CHARS = 5_000_000
WATCH_SECONDS = 0.25
ENOUGH_CHARS = 200

# Time is counted in ticks, so that waiting for the worker or for a busy processor does not use it up.
TICK_MILLISECONDS = 100
QUIET_TICKS = 5  # with no request and no change, after which a page with enough text is done
PATIENT_TICKS = 20  # the same for a page with less, and for one that only keeps making requests
MAX_TICKS = 80

CLOCK_JUMPS = 2
JUMP_MILLISECONDS = 30 * 60_000  # each timer that falls due in a jump fires once
TICKS_AFTER_JUMP = 3

_SNAPSHOT = (Path(__file__).parent / "snapshot.js").read_text()
_TEXT_LENGTH = "document.body?.innerText.length ?? 0"


class PageLoad:
    """One page, with cookies and storage of its own."""

    def __init__(self, worker: Connection, order: RenderOrder) -> None:
        self._worker, self._order = worker, order
        self._is_served = False
        self._requests = 0
        self._leaves_for = ""

    def run(self, browser: Browser) -> PageSnapshot:
        with browser.new_context(
            user_agent=self._order.user_agent, service_workers="block", accept_downloads=False
        ) as context:
            context.add_init_script(REMOVE_INTERFACES)
            context.route("**/*", self._route)
            if self._order.runs_timers:
                context.clock.install()
            page = context.new_page()
            page.goto(self._order.url, wait_until="commit", timeout=0)
            if self._settle(page) < ENOUGH_CHARS and self._leaves_for:
                return PageSnapshot(f'<html><meta http-equiv="refresh" content="0; url={escape(self._leaves_for)}">')
            html = page.evaluate(_SNAPSHOT, MAX_HTML_CHARS)
            if self._order.runs_timers:
                self._run_timers(page)
            return PageSnapshot(html if isinstance(html, str) and len(html) <= MAX_HTML_CHARS else None)

    def _settle(self, page: Page) -> int:
        """Wait until the page stops changing, and say how much text it has."""
        length = requests = unchanged = quiet = 0
        for _ in range(MAX_TICKS):
            page.wait_for_timeout(TICK_MILLISECONDS)
            before, length = length, int(page.evaluate(_TEXT_LENGTH))
            unchanged = unchanged + 1 if length == before else 0
            quiet = quiet + 1 if unchanged and requests == self._requests else 0
            requests = self._requests
            has_text = length >= ENOUGH_CHARS
            if quiet >= (QUIET_TICKS if has_text else PATIENT_TICKS) or (has_text and unchanged >= PATIENT_TICKS):
                break
        return length

    def _run_timers(self, page: Page) -> None:
        for _ in range(CLOCK_JUMPS):
            with suppress(Error):  # a timer's own error comes out here
                page.clock.fast_forward(JUMP_MILLISECONDS)
            page.wait_for_timeout(TICKS_AFTER_JUMP * TICK_MILLISECONDS)

    def _route(self, route: Route) -> None:
        request = route.request
        with suppress(Error):  # the page may have been closed meanwhile
            if request.is_navigation_request():
                reply = self._navigation(request.url)
            else:
                self._requests += request.resource_type != "image"
                self._worker.send(BrowserRequest(request.url, request.resource_type, request.method, request.headers))
                reply = self._worker.recv()
            if reply:
                route.fulfill(status=reply.status, headers=dict(reply.headers), body=reply.body)
            else:
                route.abort()

    def _navigation(self, url: str) -> BrowserReply:
        """The first is to the page itself. Any other gets No Content, which leaves the page where it is."""
        if not self._is_served:
            self._is_served = True
            return self._order.page
        if url != self._order.url.partition("#")[0]:
            self._leaves_for = url
        return BrowserReply(b"", {}, 204)


def serve(worker: Connection, program: str) -> None:
    with socket.socket() as dead_proxy, sync_playwright() as playwright:
        dead_proxy.bind(("127.0.0.1", 0))  # it never listens, and nothing else can take its port
        try:
            browser = playwright.chromium.launch(
                executable_path=program,
                args=chromium_flags(dead_proxy.getsockname()[1]),
                chromium_sandbox=os.geteuid() != 0,  # Chromium refuses to sandbox root
            )
            worker.send(DriverStatus())
            while True:
                worker.send(PageLoad(worker, worker.recv()).run(browser))
        except Error as error:
            worker.send(DriverStatus(error.message or error.name or "Error"))


def watch(folder: str, max_bytes: int) -> None:
    """End everything once the worker closes our input or dies, or Chromium takes too much memory."""
    me, worker_id, status = psutil.Process(), os.getppid(), 0
    while not status and not wait([sys.stdin.fileno()], WATCH_SECONDS) and os.getppid() == worker_id:
        if sum(map(_own_bytes, me.children(recursive=True))) > max_bytes:
            status = OUT_OF_MEMORY
    for process in me.children(recursive=True):
        with suppress(psutil.Error):
            process.kill()
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(status)


def _own_bytes(process: psutil.Process) -> int:
    try:
        memory = process.memory_info()
    except psutil.Error:
        return 0
    return int(memory.rss - getattr(memory, "shared", 0))


if __name__ == "__main__":
    handle, chromium, scratch, memory_limit = sys.argv[1:]
    threading.Thread(target=watch, args=(scratch, int(memory_limit))).start()
    with Connection(int(handle)) as connection, suppress(EOFError, OSError):
        serve(connection, chromium)
