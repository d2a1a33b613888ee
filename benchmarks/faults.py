"""Crawls the frozen web through django-q while things go wrong, and compares the end with an undisturbed crawl's.

Two machines, with data folders of their own, share the crawl, and a moderator keeps deciding. Workers are killed, one
is stopped for longer than its lease, and the database and the broker are killed and started again. SQLite has no
server, so its write lock is held for as long. The exit status is 1 if anything was lost, doubled or impolite.

With --browser-and-ocr, scripted pages and scans arrive throughout. Every fifth kill then hits a worker that is
rendering a page, and the last hits one whose OCR is at work.
"""

import argparse
import math
import os
import random
import signal
import sqlite3
import sys
import time
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path

import psutil

from benchmarks.frozen import FrozenWeb, Installation
from benchmarks.scripts_and_scans import SCRIPTED_HOST, ScriptsAndScans
from benchmarks.servers import MariaDb, Redis

SLUG = "birds"
LATENCY_MS = 100
DELAY_SECONDS = 0.2
LEASE_SECONDS = 4
OUTAGE_SECONDS = 3 * LEASE_SECONDS
MAX_SILENCE_SECONDS = 300
KILLS_PER_RENDERING = 5
# Which of two copies of one text is the first to be kept depends on a race, in any crawl.
STATE = """
answer = {
    "URLs": sorted(f"{url.address} {url.state}".replace(" copy", " kept") for url in Url.objects.all()),
    "resource addresses": sorted(Address.objects.values_list("url", flat=True)),
    "resources": Resource.objects.count(),
    "resources with a text": ResourceText.objects.count(),
    "links": Link.objects.count(),
    "decided": {pk: f"{status} {title}" for pk, status, title in Resource.objects.values_list("pk", "status", "title")},
    "recorded": sorted(Decision.objects.values_list("resource", flat=True)),
}"""
# A dead worker's lease on a scan lasts 20 minutes, whatever KB_LEASE_SECONDS is. Here it is cut to one.
UNFINISHED = """
import time
from crawler.upkeep.scan_queue import LEASE_SECONDS
WaitingScan.objects.exclude(lease=0).filter(due_at__lt=time.time() + LEASE_SECONDS - 60).update(due_at=0)
answer = Url.objects.filter(state__in=["waiting", "fetching", "later"]).count() + WaitingScan.objects.count()
"""


class Mishaps:
    def __init__(self, base, guards, chance):
        self._base, self._guards, self._chance = base, guards, chance

    def kill_a_worker(self):
        """One that is crawling. Now and then another worker goes with it, of either cluster."""
        victims = [self._crawling()]
        if self._chance.random() < 0.3:
            victims.append(self._worker(lambda _: True))
        for victim in victims:
            with suppress(psutil.NoSuchProcess):
                victim.kill()

    def kill_while_rendering(self, extras, page, scan):
        extras.is_rendering.clear()
        add_seeds(self._base, [page, scan])
        if not extras.is_rendering.wait(MAX_SILENCE_SECONDS):
            sys.exit("No page was rendered.")
        self._crawling(SCRIPTED_HOST).kill()

    def kill_during_ocr(self, scan):
        add_seeds(self._base, [scan])
        self._worker(lambda worker: "tesseract" in [each.name() for each in worker.children(recursive=True)]).kill()

    def stop_a_worker(self):
        victim = self._crawling()
        victim.send_signal(signal.SIGSTOP)
        time.sleep(OUTAGE_SECONDS)
        victim.send_signal(signal.SIGCONT)

    def restart(self, server):
        server.kill()
        time.sleep(OUTAGE_SECONDS)
        server.start()

    def lock_sqlite(self):
        with closing(sqlite3.connect(self._base.folder / "knowledgebase.sqlite3", timeout=60)) as database:
            database.execute("BEGIN EXCLUSIVE")
            time.sleep(OUTAGE_SECONDS)

    def _crawling(self, hosts="127.0.1."):
        """A worker with a connection open to one of the hosts whose addresses begin so."""
        return self._worker(
            lambda worker: any(link.raddr and link.raddr.ip.startswith(hosts) for link in worker.net_connections())
        )

    def _worker(self, is_wanted):
        deadline = time.monotonic() + MAX_SILENCE_SECONDS
        while time.monotonic() < deadline:
            workers = [child for guard in self._guards for child in psutil.Process(guard.pid).children()]
            for worker in self._chance.sample(workers, len(workers)):
                with suppress(psutil.NoSuchProcess):
                    if is_wanted(worker):
                        return worker
            time.sleep(0.1)
        sys.exit("No worker is doing the work that was to be disturbed.")


def load_topic(base, web):
    base.import_topic(web.topic_text(SLUG) + "\n[settings]\nlearned_aside = false\n")


def add_seeds(base, addresses):
    (base.folder / "seeds.txt").write_text("\n".join(addresses))
    base.run("seeds", "add", SLUG, base.folder / "seeds.txt")


def undisturbed(web, extras):
    with Installation(KB_BROWSER=extras.browser if extras else "") as base:
        load_topic(base, web)
        if extras:
            add_seeds(base, extras.pages + extras.scans)
        base.run("crawl", SLUG)
        return base.ask(STATE), web.score(SLUG)["pages"]


def disturbed(web, extras, pages, arguments, stack):
    """The state at the end, and the decisions that the moderator saw accepted."""
    database = stack.enter_context(MariaDb()) if arguments.database == "mariadb" else None
    broker = stack.enter_context(Redis()) if arguments.broker == "redis" else None
    variables = {"KB_CRAWL_DELAY": DELAY_SECONDS, "KB_LEASE_SECONDS": LEASE_SECONDS, "KB_CRAWL_WORKERS": 1}
    base = stack.enter_context(Installation(database.url if database else "", **variables))
    base.environment["KB_BROWSER"] = extras.browser if extras else ""
    base.environment["KB_REDIS_URL"] = broker.url if broker else ""
    base.environment["KB_DATABASE_URL"] = (
        base.environment["KB_DATABASE_URL"] or f"sqlite:///{base.folder}/knowledgebase.sqlite3"
    )
    load_topic(base, web)
    log = stack.enter_context(arguments.log.open("w"))
    guards = [
        base.start("qcluster", "--name", name, output=log, KB_DATA_DIR=str(base.folder / machine))
        for machine, name in (("first", "tasks"), ("first", "shifts"), ("second", "shifts"))
    ]
    base.ask("from crawler.control.state import start; start(Topic.objects.get())")
    said = stack.enter_context((base.folder / "moderator.log").open("w+"))
    code = f"from benchmarks.moderator import keep_deciding; keep_deciding({arguments.seed})"
    moderator = base.start("shell", "-v0", "-c", code, output=said)

    mishaps = Mishaps(base, guards, chance := random.Random(arguments.seed))
    pairs = zip(extras.pages[1:], extras.scans[1:], strict=True) if extras else []
    renderings = [partial(mishaps.kill_while_rendering, extras, *pair) for pair in pairs]
    plan = [mishaps.kill_a_worker] * (arguments.kills - len(renderings) - bool(extras))
    plan += [*renderings, mishaps.stop_a_worker]
    plan.append(partial(mishaps.restart, database) if database else mishaps.lock_sqlite)
    plan += [partial(mishaps.restart, broker)] if broker else []
    chance.shuffle(plan)
    put_off = []
    for number, mishap in enumerate(plan, 1):
        wait_for(web, 0.85 * pages * number / len(plan))
        # Waiting for a browser takes so long that the crawl could end before the other kills.
        if mishap in renderings and web.requests_so_far() > pages / 2:
            put_off.append(mishap)
        else:
            mishap()
    for mishap in put_off:
        mishap()
    if extras:
        add_seeds(base, extras.pages[:1])
        mishaps.kill_during_ocr(extras.scans[0])
    wait_for(web, pages, lambda: base.ask(UNFINISHED))
    if moderator.poll() is not None or any(guard.poll() is not None for guard in guards):
        sys.exit("The moderator or a cluster has ended.")
    moderator.kill()
    said.seek(0)
    return base.ask(STATE), dict(line.split()[1:] for line in said if line.startswith("decided"))


def wait_for(web, requests, count_unfinished=lambda: 0):
    progress, left, since = None, None, time.monotonic()
    while (seen := web.requests_so_far()) < requests or (left := count_unfinished()):
        if progress != (seen, left):
            progress, since = (seen, left), time.monotonic()
        if time.monotonic() > since + MAX_SILENCE_SECONDS:
            sys.exit(f"The crawl has stalled after {seen} requests.")
        time.sleep(0.1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the frozen web")
    parser.add_argument("--database", choices=["sqlite", "mariadb"], default="sqlite")
    parser.add_argument("--broker", choices=["database", "redis"], default="database")
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--log", type=Path, default=Path(os.devnull), help="where the clusters write")
    parser.add_argument("--browser-and-ocr", action="store_true", help="add scripted pages and scans")
    arguments = parser.parse_args()
    with FrozenWeb(arguments.folder, LATENCY_MS) as web, ExitStack() as stack:
        count = 1 + math.ceil(arguments.kills / KILLS_PER_RENDERING)
        extras = ScriptsAndScans(stack, count) if arguments.browser_and_ocr else None
        expected, pages = undisturbed(web, extras)
        if extras:
            extras.take_smallest_gap()  # that crawl had no delay
        found, accepted = disturbed(web, extras, pages, arguments, stack)
        score = web.score(SLUG)
    same = ("URLs", "resource addresses", "resources", "resources with a text", "links")
    checks = {f"the same {name}": found[name] == expected[name] for name in same} | {
        f"all {len(accepted)} decisions stand": bool(accepted)
        and all(found["decided"][pk] == f"{status} Edited {pk}" for pk, status in accepted.items()),
        "each is recorded once": all(found["recorded"].count(int(pk)) == 1 for pk in accepted),
        "no robots violation": not score["robots_violations"],
        f"the smallest gap is {score['smallest_gap_seconds']} s": score["smallest_gap_seconds"] >= DELAY_SECONDS,
    }
    if extras:
        are_read, gap = {*extras.pages, *extras.scans} <= set(found["resource addresses"]), extras.take_smallest_gap()
        checks[f"all {count} scripted pages and {count} scans are resources"] = are_read
        checks[f"the smallest gap at their hosts is {gap:.3f} s"] = gap >= DELAY_SECONDS
    print(f"{score['pages']} pages, of which {score['fetched_twice']} were fetched again")
    for name, holds in checks.items():
        print("ok    " if holds else "FAILED", name)
    for name in same[:2]:
        for line in sorted(set(found[name]) ^ set(expected[name]))[:20]:
            print("only with faults:" if line in found[name] else "only without:", line)
    sys.exit(not all(checks.values()))


if __name__ == "__main__":
    main()
