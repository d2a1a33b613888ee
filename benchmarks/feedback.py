"""A simulated moderator decides the next 20 items of the real queue after every 100 fetches.

Each topic is also crawled in the same steps with no moderator. The moderator knows the editors' labels, and no more.
"""

import argparse
import os
import re
from itertools import count, islice
from pathlib import Path
from statistics import geometric_mean, mean

from benchmarks import scratch
from benchmarks.frozen import FrozenWeb

STEP_PAGES = 100
DECISIONS = 20
COMPARED_PAGES = 1000  # the queue is compared over so many, and the crawl goes on if it has not found 80% by then

_runs = count()


def run(web, slug, folder, decisions_each_step):
    """The focus gain, and how many off-topic and on-topic items reached the queue."""
    from canon.urls import url_key
    from catalog.moderation import decisions
    from catalog.moderation.queue import in_review_order
    from crawler.engine.foreground import crawl
    from crawler.topic_file import import_topic_text

    text = re.sub(r'(?m)^slug = ".*"', f'slug = "run-{next(_runs)}"', web.topic_text(slug, folder))
    topic, _ = import_topic_text(text)
    wanted, reached, log, score = set(map(url_key, web.on_topic(slug, folder))), set(), "", {}
    for pages in range(STEP_PAGES, 5000, STEP_PAGES):
        topic.refresh_from_db()
        crawl(topic, 2, STEP_PAGES, lambda: None)
        log += web.take_log()
        if pages <= COMPARED_PAGES:
            reached |= set(map(url_key, topic.resources.queued().values_list("url", flat=True)))
        for resource in topic.resources.filter(pk__in=list(islice(in_review_order(topic), decisions_each_step))):
            (decisions.approve if url_key(resource.url) in wanted else decisions.reject)(resource, None)
        if pages >= COMPARED_PAGES and (score := web.score(slug, folder, log))["focus_gain"]:
            break
    gain = score["breadth_first_fetches_to_80_percent"] / score["fetches_to_80_percent"]
    return gain, len(reached - wanted), len(reached & wanted)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the frozen web")
    parser.add_argument("--topics", type=Path, help="another folder of topic files, with its gold.json")
    parser.add_argument("--runs", type=int, default=3, help="for each figure, since two workers never race alike")
    parser.add_argument("--decisions", type=int, nargs="+", default=[0, DECISIONS], help="after each step")
    arguments = parser.parse_args()
    folder = arguments.topics or arguments.folder / "topics"
    os.environ.update(KB_ALLOWED_NETWORKS="127.0.0.0/8", KB_CRAWL_DELAY="0")
    scratch.install()
    with FrozenWeb(arguments.folder) as web:
        for each_step in arguments.decisions:
            who = "a moderator" if each_step else "nobody"
            gains, shares = [], []
            for slug in sorted(path.stem for path in folder.glob("*.toml")):
                runs = [run(web, slug, folder, each_step) for _ in range(arguments.runs)]
                gain, off, on = map(mean, zip(*runs, strict=True))
                gains.append(gain)
                shares.append(off / (off + on))
                print(f"{slug}, {who}: gain {gain:.1f}; queued {on:.0f} on topic and {off:.0f} off", flush=True)
            print(f"With {who}: gain {geometric_mean(gains):.1f}, off-topic share of the queue {mean(shares):.2f}\n")


if __name__ == "__main__":
    main()
