"""The memory of one django-q worker with trained models, as it crawls the frozen web again and again.

A worker is usually replaced when it is idle, large or old, which would hide any growth. Here one does all the crawling.
"""

import argparse
import statistics
import time
from pathlib import Path

import psutil

from benchmarks.frozen import FrozenWeb, Installation, add_model_argument
from benchmarks.trained import load_trained_topic

SLUG = "birds"
QUIET_SECONDS = 5
WARMING_CRAWLS = 2  # which fill the caches, and are left out of the slope
ONE_WORKER = """
from django.conf import settings
from django.core.management import call_command
from knowledgebase.processes import task_feed
task_feed.IDLE_SECONDS = float("inf")
settings.Q_CLUSTER["ALT_CLUSTERS"]["shifts"] |= {"max_rss": None, "recycle": None}
call_command("qcluster", name="shifts")
"""
AFRESH = """
from crawler.control import state
from crawler.pipeline import seeds
topic = Topic.objects.get()
addresses = list(seeds.seeds_of(topic).values_list("address", flat=True))
topic.sites.all().delete()
topic.resources.filter(origin="crawled").delete()
seeds.add_seeds(topic, addresses)
state.start(topic)
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the frozen web")
    parser.add_argument("--pages", type=int, default=50_000)
    add_model_argument(parser)
    arguments = parser.parse_args()
    with (
        FrozenWeb(arguments.folder) as web,
        Installation(KB_CRAWL_WORKERS=1, KB_SEMANTIC_MODEL=arguments.model) as base,
    ):
        load_trained_topic(base, web, SLUG)
        guard = psutil.Process(base.start("shell", "--no-imports", "-c", ONE_WORKER).pid)
        pages, peaks = 0, {}
        while pages < arguments.pages:
            base.ask(AFRESH)
            peak, worker = watch_crawl(web, guard, arguments.pages - pages)
            pages += web.take_log().count("\n")
            peaks[pages] = peak
            sizes = f"at most {peak / 1e6:.1f} MB resident, then {worker.memory_info().rss / 1e6:.1f} MB"
            print(f"{pages:6} requests: {sizes}, in process {worker.pid}", flush=True)
    if len(whole := list(peaks.items())[WARMING_CRAWLS:-1]) > 1:  # the last crawl was cut short
        slope = statistics.linear_regression(*zip(*whole, strict=True)).slope
        print(f"From {whole[0][0]:,} to {whole[-1][0]:,} requests, the peak moved {slope / 1e3:+.2f} MB a thousand.")


def watch_crawl(web, guard, most_pages):
    """The worker's largest size until the requests cease or are so many, and the worker."""
    seen, since, peak = 0, time.monotonic(), 0
    while (not seen or time.monotonic() < since + QUIET_SECONDS) and seen < most_pages:
        time.sleep(0.5)
        peak = max([peak, *(child.memory_info().rss for child in guard.children())])
        if seen != web.requests_so_far():
            seen, since = web.requests_so_far(), time.monotonic()
    (worker,) = guard.children()
    return peak, worker


if __name__ == "__main__":
    main()
