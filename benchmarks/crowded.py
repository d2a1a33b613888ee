"""How other pages answer over HTTP while the index of 100,000 resources is built, and during ten downloads.

    python -m benchmarks.crowded FOLDER [--size N] [--keep DATA]

Eight visitors search until the index is there. Then ten, each from an address of their own, keep asking for the whole
catalogue: half read it as fast as they can, and half very slowly.
"""

import os
import shutil
import subprocess
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median
from threading import Event

import requests

from benchmarks import scratch
from benchmarks.catalogue import SLUG, command_line, filled, read_articles
from benchmarks.frozen import free_port

SEARCHERS, DOWNLOADERS = 8, 10
DOWNLOAD_SECONDS = 20
PAUSE_SECONDS = 0.5
SEARCH = f"/topics/{SLUG}/search/?q=river"
PAGES = ("/health", "/admin/login/", "/static/admin/css/base.css", f"/topics/{SLUG}/resources/1/", SEARCH)


def get(url, **options):
    with requests.Session() as session:
        session.trust_env = False
        return session.get(url, timeout=300, **options)


def search(site, _, done):
    status = get(site + SEARCH).status_code
    if status == 200:
        done.set()
    return status


def download(site, number, done):
    visitor = {"X-Forwarded-For": f"192.0.2.{number + 1}"}
    with get(f"{site}/topics/{SLUG}/download.jsonl", stream=True, headers=visitor) as reply:
        for _ in reply.iter_content(65536) if reply.ok else ():
            if done.wait(number % 2):
                break
        return reply.status_code


def measure(name, site, step, crowd, seconds):
    """Time the pages while the crowd repeats its step, until one of them says that it is done or the time is up."""
    done, times, began = Event(), defaultdict(list), time.monotonic()

    def repeat(number):
        statuses = Counter()
        while not done.wait(PAUSE_SECONDS):
            statuses[step(site, number, done)] += 1
        return statuses

    with ThreadPoolExecutor(crowd) as threads:
        answers = threads.map(repeat, range(crowd))
        try:
            while not done.wait(PAUSE_SECONDS) and time.monotonic() - began < seconds:
                for page in PAGES:
                    started = time.perf_counter()
                    status = get(site + page).status_code
                    times[page, status].append(1000 * (time.perf_counter() - started))
        finally:
            done.set()
    print(f"\n{name}, for {time.monotonic() - began:.0f} s. The crowd's statuses: {dict(sum(answers, Counter()))}")
    for (page, status), each in times.items():
        print(f"{page:32}{status}{len(each):5} times, median {median(each):4.0f} ms, slowest {max(each):5.0f} ms")


def main():
    parser = command_line(__doc__)
    parser.add_argument("--size", type=int, default=100_000, metavar="N")
    options, port = parser.parse_args(), free_port()
    data, site = Path(scratch.install(options.keep)), f"http://127.0.0.1:{port}"
    filled(read_articles(options.folder), options.size)
    shutil.rmtree(data / "index", ignore_errors=True)
    start = [sys.executable, "manage.py", "start", "--no-workers", "--port", str(port)]
    with subprocess.Popen(
        start, env=os.environ | {"KB_TRUSTED_PROXIES": "127.0.0.1"}, stdout=subprocess.DEVNULL
    ) as web:
        try:
            while web.poll() is None:
                with suppress(requests.ConnectionError):
                    get(site + "/health")
                    break
                time.sleep(PAUSE_SECONDS)
            measure("While the index is built", site, search, SEARCHERS, seconds=3600)
            measure("During ten downloads", site, download, DOWNLOADERS, DOWNLOAD_SECONDS)
        finally:
            web.terminate()


if __name__ == "__main__":
    main()
