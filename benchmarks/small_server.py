"""The memory of all of `knowledgebase start`: new, then crawling, training and serving at once, then at rest again.

PSS shares each page among the processes that use it, so its sum is what the machine needs. RSS counts such a page in
each of them. Other Python programs that run meanwhile take a share of the libraries, so run this alone. Linux only.
"""

import argparse
import random
import sqlite3
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import closing, contextmanager, suppress
from itertools import count, cycle, islice
from pathlib import Path
from typing import NamedTuple

import psutil
import requests

from benchmarks.frozen import FrozenWeb, Installation, add_model_argument, free_port
from benchmarks.trained import import_decisions, load_topic
from crawler.judging.learned.features import MAX_TEXT_CHARS
from knowledgebase.environment import SQLITE_FILE

SLUG = "birds"
VISITORS = 4
VISIT_SECONDS = 2
SAMPLE_SECONDS = 0.5
SETTLE_SECONDS = 10
PATIENCE_SECONDS = 1800
STEER = "from crawler.control import state; state.{}(Topic.objects.get())"
ROUTINES_RAN = "SELECT COUNT(*) FROM django_q_task WHERE func = 'crawler.tasks.keep_up'"
TRAINED = "SELECT COUNT(*) FROM crawler_trainedmodel WHERE name = 'relevance'"
BUSY = "SELECT COUNT(*) FROM django_q_ormq"
WAITING = "SELECT COUNT(*) FROM crawler_url WHERE state = 'waiting'"
PAGES = "SELECT pages FROM crawler_crawl"


class Sample(NamedTuple):
    pss: int
    rss: int
    each: tuple[int, ...]  # the processes' PSS

    def __str__(self):
        largest = ", ".join(f"{size / 1e6:.0f}" for size in sorted(self.each, reverse=True)[:5])
        sums = f"{self.pss / 1e6:.0f} MB PSS, {self.rss / 1e6:.0f} MB RSS"
        return f"{sums}, in {len(self.each)} processes. The largest: {largest} MB PSS"


def sample(process):
    sizes = []
    for each in [process, *process.children(recursive=True)]:
        with suppress(psutil.Error):
            sizes.append(each.memory_full_info())
    return Sample(sum(size.pss for size in sizes), sum(size.rss for size in sizes), tuple(size.pss for size in sizes))


def peak_until(process, is_done):
    peak, deadline = sample(process), time.monotonic() + PATIENCE_SECONDS
    while not is_done():
        if time.monotonic() > deadline or process.status() == psutil.STATUS_ZOMBIE:
            sys.exit("The server stopped, or did not finish its work.")
        time.sleep(SAMPLE_SECONDS)
        peak = max(peak, sample(process))
    return peak


def at_rest(base, process):
    """The median of ten seconds, once the routines have run and no task is left."""
    peak_until(process, lambda: number(base, ROUTINES_RAN) and not number(base, BUSY))
    samples = []
    for _ in range(SETTLE_SECONDS):
        time.sleep(1)
        samples.append(sample(process))
    return sorted(samples)[len(samples) // 2]


def number(base, query):
    with closing(sqlite3.connect(base.folder / SQLITE_FILE, timeout=30)) as database:
        return database.execute(query).fetchone()[0]


def serve(base):
    """The process and its address, once it answers."""
    port = free_port()
    process = psutil.Process(base.start("start", "--port", port, output=subprocess.DEVNULL).pid)

    def answers():
        with suppress(requests.ConnectionError):
            return requests.get(f"http://127.0.0.1:{port}/admin/login/").ok

    peak_until(process, answers)
    return process, f"http://127.0.0.1:{port}"


@contextmanager
def visitors(address, queries):
    """Gives the number of replies of each status."""
    statuses, leaving = Counter(), threading.Event()

    def visit():
        while not leaving.wait(VISIT_SECONDS):
            statuses[requests.get(f"{address}/topics/{SLUG}/search/", {"q": random.choice(queries)}).status_code] += 1

    threads = [threading.Thread(target=visit, daemon=True) for _ in range(VISITORS)]
    for thread in threads:
        thread.start()
    yield statuses
    leaving.set()
    for thread in threads:
        thread.join()


def passages(rows, wanted):
    """So many decisions, each on a passage of its own that is as long as the models read."""

    def cut():
        for start in count(0, MAX_TEXT_CHARS):
            if not (long := [row for row in rows if len(row["text"]) >= start + MAX_TEXT_CHARS]):
                return
            yield from (row | {"text": row["text"][start : start + MAX_TEXT_CHARS]} for row in long)

    for at, row in enumerate(islice(cycle(cut()), wanted)):
        yield row | {"url": f"https://decided.invalid/{at}", "title": f"{row['title'].replace('_', ' ')} {at}"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the frozen web")
    parser.add_argument("--decisions", type=int, default=10_000)
    parser.add_argument("--delay", type=float, default=2, help="between a host's pages, so that the crawl lasts")
    add_model_argument(parser)
    arguments = parser.parse_args()
    settings = {"KB_SEMANTIC_MODEL": arguments.model, "KB_CRAWL_DELAY": arguments.delay, "KB_API_RATE": 0}
    with Installation(**settings) as base:
        print(f"New and idle: {at_rest(base, serve(base)[0])}", flush=True)
    with FrozenWeb(arguments.folder) as web, Installation(**settings) as base:
        rows = list(passages(load_topic(base, web, SLUG), arguments.decisions))
        import_decisions(base, SLUG, rows)
        if arguments.model:  # training waits for the vectors
            base.run("embed")
        base.ask(STEER.format("start"))
        process, address = serve(base)
        with visitors(address, [row["title"].rpartition(" ")[0] for row in rows]) as statuses:
            peak = peak_until(process, lambda: number(base, TRAINED))
            pages, waiting = number(base, PAGES), number(base, WAITING)
        print(f"Crawling, serving and training on {len(rows):,} decisions: {peak}")
        print(f"  When training ended, {pages:,} pages had been crawled, and {waiting:,} waited.")
        print(f"  Searches, by status: {dict(statuses)}", flush=True)
        base.ask(STEER.format("pause"))
        print(f"Idle afterwards: {at_rest(base, process)}")


if __name__ == "__main__":
    main()
