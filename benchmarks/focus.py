"""Focus gain with no decisions, and the judge's count of breaches, with two workers. Each crawl stops at 80%."""

import argparse
import subprocess
import time
from pathlib import Path
from statistics import geometric_mean

from benchmarks.frozen import FrozenWeb, Installation, add_model_argument, stop

LOOK_SECONDS = 1


def crawl_to_80_percent(web, base, slug, folder, most):
    crawl, log = base.start("crawl", slug, *(["--max-pages", most] if most else []), output=subprocess.DEVNULL), ""
    while True:
        time.sleep(LOOK_SECONDS)
        has_ended = crawl.poll() is not None
        log += web.take_log()
        if (score := web.score(slug, folder, log))["focus_gain"]:
            stop(crawl)
            web.take_log()
            return score
        if has_ended:
            raise SystemExit(f"The crawl of {slug} ended before it had found enough.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the frozen web")
    parser.add_argument("--topics", type=Path, help="another folder of topic files, with its gold.json")
    parser.add_argument("--only", nargs="+", metavar="SLUG", help="crawl these topics, and not all")
    parser.add_argument("--max-pages", type=int, help="give up on a topic after so many")
    parser.add_argument("--mysql", default="", metavar="URL", help="a server on which to make a scratch database")
    add_model_argument(parser)
    arguments = parser.parse_args()
    folder = arguments.topics or arguments.folder / "topics"
    gains = []
    with FrozenWeb(arguments.folder) as web:
        for slug in arguments.only or sorted(path.stem for path in folder.glob("*.toml")):
            with Installation(arguments.mysql, KB_SEMANTIC_MODEL=arguments.model) as base:
                base.import_topic(web.topic_text(slug, folder))
                score = crawl_to_80_percent(web, base, slug, folder, arguments.max_pages)
            gains.append(score["breadth_first_fetches_to_80_percent"] / score["fetches_to_80_percent"])
            print(
                f"{slug}: gain {gains[-1]:.1f}, {score['fetches_to_80_percent']} fetches to 80%,",
                f"{score['robots_violations']} robots violations, {score['fetched_twice']} fetched twice",
                flush=True,
            )
    print(f"Geometric mean: {geometric_mean(gains):.1f}")


if __name__ == "__main__":
    main()
