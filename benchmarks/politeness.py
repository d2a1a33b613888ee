"""How near a crawl comes to the rate that politeness allows, with 200 ms latency and a delay of one second.

A host can be asked once in every 1.2 s, so its robots.txt and pages take turns at that pace on all hosts at once.
"""

import argparse
from pathlib import Path

from benchmarks.frozen import FrozenWeb, Installation, timed
from benchmarks.trained import load_trained_topic

SLUG = "birds"
PAGES = 2000
LATENCY_MS = 200
DELAY_SECONDS = 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the frozen web")
    parser.add_argument("--mysql", default="", metavar="URL", help="a server on which to make a scratch database")
    parser.add_argument("--untrained", action="store_true", help="start from the three seeds alone")
    arguments = parser.parse_args()
    with (
        FrozenWeb(arguments.folder, LATENCY_MS) as web,
        Installation(arguments.mysql, KB_CRAWL_DELAY=DELAY_SECONDS) as base,
    ):
        if arguments.untrained:
            base.import_topic(web.topic_text(SLUG))
        else:
            load_trained_topic(base, web, SLUG)
        _, cpu = timed(lambda: base.run("crawl", SLUG, "--max-pages", PAGES))
        score, allowed = web.score(SLUG), len(web.web.HOSTS) / (DELAY_SECONDS + LATENCY_MS / 1000)
    print(f"{score['pages_per_second']} pages a second, with {1000 * cpu / score['pages']:.1f} ms of CPU each")
    print(f"That is {score['pages_per_second'] / allowed:.0%} of the {allowed:.1f} that politeness allows")
    print(f"Smallest gap at a host: {score['smallest_gap_seconds']} s. Robots violations: {score['robots_violations']}")


if __name__ == "__main__":
    main()
