import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from canon.url_causes import UrlCause
from crawler.fetching.browser import chromium as chromium_module
from crawler.fetching.browser.chromium import Chromium
from crawler.fetching.client import FetchError, Response

pytestmark = pytest.mark.slow

WORKER = """
import sys, time
from crawler.fetching.browser.chromium import Chromium
from crawler.fetching.client import Response
page = Response("http://site.test/", 200, {}, b"<script>fetch('/'); setTimeout(() => { for (;;); }, 50)</script>")
Chromium(sys.argv[1]).render(page, lambda _: print(flush=True) or time.sleep(60))
"""


def page(script):
    return Response("http://site.test/", 200, {}, f"<body><script>{script}</script>".encode())


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_browser_that_hangs_is_replaced(chromium, monkeypatch):
    with closing(Chromium(chromium)) as browser:
        with monkeypatch.context() as patch, pytest.raises(FetchError) as hang:  # noqa: PT012
            patch.setattr(chromium_module, "MAX_SCRIPT_SECONDS", 1)
            browser.render(page("for (;;);"), lambda _: None)
        assert (hang.value.cause, hang.value.transient) == (UrlCause.TIMEOUT, True)
        assert "oak oak" in browser.render(page("document.write('oak '.repeat(99))"), lambda _: None)


def test_a_killed_worker_leaves_no_chromium(chromium):
    with subprocess.Popen([sys.executable, "-c", WORKER, chromium], stdout=subprocess.PIPE) as worker:
        worker.stdout.readline()
        started = psutil.Process(worker.pid).children(recursive=True)
        worker.kill()
    assert len(started) > 3
    for _ in range(100):
        if all(map(is_gone, started)):
            break
        psutil.wait_procs(started, timeout=0.1)
    assert all(map(is_gone, started))
