"""Focus gain with keywords proposed from 20 example articles, and nothing typed.

Every proposal is accepted, or with --ticked only the sure ones.
The examples are random articles on the topic, and do not count among those to be found.
"""

import argparse
import json
import random
import tomllib
from pathlib import Path
from statistics import geometric_mean

import tomli_w

from benchmarks.frozen import FrozenWeb, Installation
from crawler.judging.proposals import propose_keywords

EXAMPLES = 20
SHARE = 0.8
PAGES_AT_ONCE = 400


def focus_gain(frozen, articles, topic, subjects, seed, only_sure):
    web = frozen.web
    baseline = web.breadth_first(articles, [web.name_of(url) for url in topic["seeds"]])
    wanted = {name for name in baseline if set(subjects) & set(articles[name]["subjects"])}
    examples = random.Random(seed).sample(sorted(wanted), EXAMPLES)
    wanted -= set(examples)
    keywords = {"core": [], "subject": []}
    for proposal in propose_keywords(["\n".join(articles[name]["paragraphs"]) for name in examples]):
        if proposal.is_sure or not only_sure:
            keywords[proposal.role].append(proposal.text)
    fetched = []
    with Installation() as base:
        base.import_topic(tomli_w.dumps(topic | {"keywords": keywords}))
        while not (ours := web.fetches_to_find(fetched, wanted, SHARE)):
            base.run("crawl", topic["slug"], "--max-pages", PAGES_AT_ONCE)
            rows = (line.split("\t") for line in frozen.take_log().splitlines())
            more = [web.name_of(path) for *_, status, path in rows if status == "200" and path != "/robots.txt"]
            if not more:
                raise SystemExit(f"The crawl of {topic['slug']} ended before it had found enough.")
            fetched += more
    return web.fetches_to_find(baseline, wanted, SHARE) / ours, keywords["core"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the frozen web")
    parser.add_argument("--seed", type=int, default=0, help="picks the examples")
    parser.add_argument("--ticked", action="store_true", help="accept only the proposals that come ticked")
    arguments = parser.parse_args()
    gains = []
    with FrozenWeb(arguments.folder) as frozen:
        articles = frozen.web.load_articles()
        for slug, subjects in json.loads((arguments.folder / "topics" / "gold.json").read_text()).items():
            gain, core = focus_gain(
                frozen, articles, tomllib.loads(frozen.topic_text(slug)), subjects, arguments.seed, arguments.ticked
            )
            gains.append(gain)
            print(f"{slug}: gain {gain:.1f}, with the core keywords {', '.join(core)}", flush=True)
    print(f"Geometric mean: {geometric_mean(gains):.1f}")


if __name__ == "__main__":
    main()
