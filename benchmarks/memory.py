"""The memory of one django-q worker with trained models, as it crawls the frozen web again and again."""

import argparse
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.frozen import FrozenWeb, Installation, add_model_argument
from benchmarks.trained import load_trained_topic

SLUG = "birds"
QUIET_SECONDS = 5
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
        guard, pages = psutil.Process(base.start("qcluster", "--name", "shifts").pid), 0
        while pages < arguments.pages:
            base.ask(AFRESH)
            seen, since, peak = 0, time.monotonic(), (0, 0)
            while (not seen or time.monotonic() < since + QUIET_SECONDS) and pages + seen < arguments.pages:
                time.sleep(0.5)
                with suppress(psutil.NoSuchProcess):  # a worker leaves when it has no more work
                    peak = max([peak, *((child.memory_info().rss, child.pid) for child in guard.children())])
                if seen != web.requests_so_far():
                    seen, since = web.requests_so_far(), time.monotonic()
            pages += web.take_log().count("\n")
            print(f"{pages:6} requests: at most {peak[0] / 1e6:.0f} MB resident, in process {peak[1]}", flush=True)


if __name__ == "__main__":
    main()
