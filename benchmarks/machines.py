"""Crawls from two machines with one MariaDB, cuts one off and brings it back. Needs root, on Linux.

Each machine is a network namespace. A third holds the database and the sites, and none has a way out. The cable is
pulled at the worst moment, while that machine holds the topic's lock. The exit status is 1 if anything was lost,
doubled or impolite, or if either machine did not go on.
"""

import argparse
import os
import random
import string
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import MySQLdb

from benchmarks.frozen import Installation, stop
from benchmarks.servers import MariaDb
from tests.web import Response, Site

MACHINES = {"first": "10.77.1", "second": "10.77.2"}  # on each cable, .1 is the hub and .2 the machine
DATABASE = "10.77.0.1"
HOSTS = [f"10.77.0.{number}" for number in range(101, 109)]
DELAY_SECONDS = 1
LATENCY_SECONDS = 0.1
MAX_STANDSTILL_SECONDS = 45  # for the machine that is not cut off
PATIENCE_SECONDS = 300
STATE = """
answer = {
    "kept": sorted(Url.objects.filter(state="kept").values_list("address", flat=True)),
    "resources": sorted(Resource.objects.values_list("url", flat=True)),
    "texts": ResourceText.objects.count(),
}"""


class Visit(NamedTuple):
    began: float
    answered: float
    host: str
    path: str
    machine: str


class MadeUpWeb:
    """Every page is on topic, and links to later pages of its own site and of the next."""

    def __init__(self, stack, pages_per_site):
        self.visits, chance = [], random.Random(0)
        self._words = ["".join(chance.choices(string.ascii_lowercase, k=8)) for _ in range(pages_per_site + 500)]
        self._names = self._words[:pages_per_site]
        self._sites = [stack.enter_context(Site(host)) for host in HOSTS]
        for site, following in pairwise([*self._sites, self._sites[0]]):
            site.handle("/", lambda request, sites=(site, following): self._answer(request, *sites))
        self.addresses = sorted(site.url(f"/{name}") for site in self._sites for name in self._names)
        self.seeds = [site.url(f"/{self._names[0]}") for site in self._sites]

    def moments(self, machine, since=0):
        return sorted(visit.began for visit in self.visits if visit.machine == machine and visit.began > since)

    def _answer(self, request, site, following):
        time.sleep(LATENCY_SECONDS)
        machine = next(name for name in MACHINES if name in request.headers["User-Agent"])
        self.visits.append(Visit(request.start, time.monotonic(), site.host, request.path, machine))
        if (name := request.path[1:]) not in self._names:
            return Response("User-agent: *\nDisallow: /private\n", 200 if name == "robots.txt" else 404)
        later = self._names[self._names.index(name) + 1 :][:3]
        links = [each.url(f"/{path}") for each in (site, following) for path in [*later, "private"]]
        pick = random.Random(site.url(request.path)).choice
        text = " ".join(f"The {pick(self._words)} was near a {pick(self._words)}." for _ in range(30))
        return (
            f"<html lang=en><title>Urban wood of {pick(self._words)} {pick(self._words)}</title>"
            f"<p>Urban wood goes to the sawmill, and the lumber is dried in a kiln. {text}</p>"
            + "".join(f'<a href="{link}">urban wood</a> ' for link in links)
        )


class SharedMariaDb(MariaDb):
    def prepare(self):
        super().prepare()
        Path(self.folder, "grant.sql").write_text("CREATE USER root@'10.77.%';\nGRANT ALL ON *.* TO root@'10.77.%';\n")

    def command(self):
        shared = ["--bind-address=0.0.0.0", "--skip-name-resolve", f"--init-file={self.folder}/grant.sql"]
        return [*super().command(), *shared]


def ip(*arguments):
    subprocess.run(["ip", *arguments], check=True)


def lay_cables(stack, prefix):
    hub = f"{prefix}-hub"
    for name in ("hub", *MACHINES):
        ip("netns", "add", f"{prefix}-{name}")
        stack.callback(ip, "netns", "delete", f"{prefix}-{name}")
        ip("-n", f"{prefix}-{name}", "link", "set", "lo", "up")
    for address in (DATABASE, *HOSTS):
        ip("-n", hub, "address", "add", address, "dev", "lo")
    for name, network in MACHINES.items():
        machine = f"{prefix}-{name}"
        ip("-n", hub, "link", "add", name, "type", "veth", "peer", "name", "eth0", "netns", machine)
        for namespace, device, address in ((hub, name, f"{network}.1/24"), (machine, "eth0", f"{network}.2/24")):
            ip("-n", namespace, "address", "add", address, "dev", device)
            ip("-n", namespace, "link", "set", device, "up")
        ip("-n", machine, "route", "add", "default", "via", f"{network}.1")


def start_machine(stack, base, prefix, name, log):
    variables = {
        "KB_DATA_DIR": str(base.folder / name),
        "KB_DATABASE_URL": base.environment["KB_DATABASE_URL"].replace("127.0.0.1", DATABASE),
        "KB_CONTACT_URL": f"http://{name}.example/",  # so that the sites can tell who asks
    }
    command = ["ip", "netns", "exec", f"{prefix}-{name}", sys.executable, "-m", "knowledgebase", "work"]
    stack.callback(stop, subprocess.Popen(command, env=base.environment | variables, stdout=log, stderr=log))


def ask(database, sql):
    with closing(database.cursor()) as cursor:
        cursor.execute(sql)
        return cursor.fetchall()


def cut_off_with_the_lock(database, name):
    """We hold the lock until that machine has asked for it, so it is granted once the cable is out."""
    ask(database, "BEGIN")
    ask(database, "SELECT * FROM crawler_crawl FOR UPDATE")
    asking = f"host LIKE '{MACHINES[name]}.2:%' AND info LIKE '%crawler_crawl%FOR UPDATE'"
    deadline = time.monotonic() + 2
    while time.monotonic() < deadline:
        if ask(database, f"SELECT 1 FROM information_schema.processlist WHERE {asking}"):
            ip("link", "set", name, "down")
            ask(database, "COMMIT")
            return True
        time.sleep(0.02)
    ask(database, "COMMIT")
    return False


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(f"Waited {PATIENCE_SECONDS} s in vain for {what}.")
        time.sleep(0.5)


def crawl(stack, arguments):
    """The web with its visits, the state at the end, and when the cable was pulled and put back."""
    web, server = MadeUpWeb(stack, arguments.pages_per_site), stack.enter_context(SharedMariaDb())
    variables = {"KB_CRAWL_DELAY": DELAY_SECONDS, "KB_CRAWL_WORKERS": 1, "KB_ALLOWED_NETWORKS": "10.77.0.0/24"}
    base = stack.enter_context(Installation(server.url, **variables))
    keywords = '[keywords]\ncore = ["urban wood"]\nsubject = ["sawmill", "lumber", "kiln"]'
    base.import_topic(f'slug = "wood"\nname = "Wood"\nseeds = {web.seeds}\n{keywords}')
    name = urlsplit(base.environment["KB_DATABASE_URL"]).path[1:]
    database = stack.enter_context(MySQLdb.connect("127.0.0.1", port=server.port, database=name, autocommit=True))
    log = stack.enter_context(arguments.log.open("w"))
    for machine in MACHINES:
        start_machine(stack, base, arguments.inside, machine, log)
    wait_until(lambda: len(ask(database, "SELECT 1 FROM crawler_heartbeat")) == 2 * len(MACHINES), "the clusters")
    base.ask("from crawler.control.state import start; start(Topic.objects.get())")
    wait_until(lambda: all(len(web.moments(machine)) >= 10 for machine in MACHINES), "both machines to crawl")
    wait_until(lambda: cut_off_with_the_lock(database, "second"), "the second machine to want the lock")
    cut_at = time.monotonic()
    time.sleep(arguments.seconds)
    ip("link", "set", "second", "up")
    back_at = time.monotonic()
    unfinished = "SELECT 1 FROM crawler_url WHERE state IN ('waiting', 'fetching', 'later') LIMIT 1"
    wait_until(lambda: not ask(database, unfinished), "the crawl to end")
    return web, base.ask(STATE), cut_at, back_at


def judge(web, state, cut_at, back_at):
    by_host = [sorted(visit for visit in web.visits if visit.host == host) for host in HOSTS]
    gap = min(later.began - earlier.answered for visits in by_host for earlier, later in pairwise(visits))
    meanwhile = [cut_at, *(moment for moment in web.moments("first", cut_at) if moment < back_at), back_at]
    standstill = max(later - earlier for earlier, later in pairwise(meanwhile))
    again = web.moments("second", back_at)
    pages = [(visit.host, visit.path) for visit in web.visits if visit.path != "/robots.txt"]
    print(f"{len(set(pages))} pages, and {len(pages) - len(set(pages))} repeated requests")
    return {
        f"all {len(web.addresses)} pages are kept": state["kept"] == web.addresses,
        "each is one resource, with its text": state["resources"] == web.addresses
        and state["texts"] == len(web.addresses),
        f"the first machine stood still for {standstill:.0f} s at most": standstill < MAX_STANDSTILL_SECONDS,
        "the second crawled again" + (f" after {again[0] - back_at:.0f} s" if again else ""): bool(again),
        "no robots violation": all(visits[0].path == "/robots.txt" for visits in by_host)
        and not any(path == "/private" for _, path in pages),
        f"the smallest gap is {gap:.3f} s": gap >= DELAY_SECONDS,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=75, help="for which one machine is cut off")
    parser.add_argument("--pages-per-site", type=int, default=120, help="enough for the crawl to outlast that")
    parser.add_argument("--log", type=Path, default=Path(os.devnull), help="where the machines write")
    parser.add_argument("--inside", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    with ExitStack() as stack:
        if not arguments.inside:
            lay_cables(stack, prefix := f"kb{os.getpid()}")
            again = [sys.executable, "-m", "benchmarks.machines", *sys.argv[1:], "--inside", prefix]
            sys.exit(subprocess.run(["ip", "netns", "exec", f"{prefix}-hub", *again]).returncode)
        checks = judge(*crawl(stack, arguments))
    for name, holds in checks.items():
        print("ok    " if holds else "FAILED", name)
    sys.exit(not all(checks.values()))


if __name__ == "__main__":
    main()
