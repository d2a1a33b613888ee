"""How search and review answer over HTTP while `start` crawls the frozen web at full speed on SQLite."""

import argparse
import random
import re
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median, quantiles

import requests

from benchmarks.frozen import FrozenWeb, Installation, free_port
from benchmarks.trained import load_trained_topic

SLUG = "birds"
PAGES = 3900  # the crawl slows as it runs out of hosts
PAUSE_SECONDS = 0.15
WORDS = ("war", "railway", "island", "river king", "volcano", "history of europe", "bird", "what is the oldest city")
SIGN_IN = """
from django.test import Client
client = Client()
client.force_login(User.objects.create(username="benchmark", is_staff=True, is_superuser=True))
answer = client.session.session_key
"""


class Visitor:
    def __init__(self, site, session_key, times):
        self._site, self._times, self._session = site, times, requests.Session()
        self._session.trust_env = False
        self._session.cookies.update({"sessionid": session_key, "csrftoken": "x" * 32})
        self._session.headers["X-CSRFToken"] = "x" * 32

    def search(self):
        self._ask("search", "GET", f"/api/v1/topics/{SLUG}/resources/", params={"q": random.choice(WORDS)})

    def review(self):
        screen = f"/admin/catalog/resource/review/{SLUG}/"
        if card := self._ask("next item", "POST", screen + "next/").get("card"):
            pk, version = re.search(r'data-id="(\d+)".*?name="version" value="(\d+)"', card, re.S).groups()
            verdict = {"verdict": random.choice(["approve", "off_topic"]), "version": version}
            self._ask("decision", "POST", f"{screen}{pk}/", data=verdict)

    def _ask(self, kind, method, path, **options):
        began = time.perf_counter()
        reply = self._session.request(method, self._site + path, **options)
        self._times[kind].append(1000 * (time.perf_counter() - began))
        reply.raise_for_status()
        return reply.json()


def repeat(step, web):
    while web.requests_so_far() < PAGES:
        step()
        time.sleep(PAUSE_SECONDS)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the frozen web")
    port, times = free_port(), defaultdict(list)
    with FrozenWeb(parser.parse_args().folder) as web, Installation(KB_API_RATE=0) as base:
        load_trained_topic(base, web, SLUG)
        base.start("start", "--port", port, output=sys.stderr)
        key = base.ask(SIGN_IN)
        searcher, moderator = (Visitor(f"http://127.0.0.1:{port}", key, times) for _ in range(2))
        while not times:
            with suppress(requests.ConnectionError):
                time.sleep(0.5)
                searcher.search()
        base.ask("from crawler.control.state import start; start(Topic.objects.get())")
        while not web.requests_so_far():
            time.sleep(0.1)
        times.clear()
        with ThreadPoolExecutor() as threads:  # an error ends the benchmark
            list(threads.map(repeat, [searcher.search, moderator.review], [web, web]))
        print(f"No error, during a crawl at {web.score(SLUG)['pages_per_second']} pages a second")
    for kind, each in times.items():
        slow = quantiles(each, n=20)[-1]
        print(f"{kind}: {len(each)} requests, median {median(each):.0f} ms, 95th percentile {slow:.0f} ms")


if __name__ == "__main__":
    main()
