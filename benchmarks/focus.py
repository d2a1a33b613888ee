"""Focus gain with no decisions, and the judge's count of breaches, with two workers."""

import argparse
from pathlib import Path
from statistics import geometric_mean

from benchmarks.frozen import FrozenWeb, Installation


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the frozen web")
    parser.add_argument("--topics", type=Path, help="another folder of topic files, with its gold.json")
    parser.add_argument("--max-pages", type=int, default=1500)
    parser.add_argument("--mysql", default="", metavar="URL", help="a server on which to make a scratch database")
    arguments = parser.parse_args()
    folder = arguments.topics or arguments.folder / "topics"
    gains = []
    with FrozenWeb(arguments.folder) as web:
        for slug in sorted(path.stem for path in folder.glob("*.toml")):
            with Installation(arguments.mysql) as base:
                base.import_topic(web.topic_text(slug, folder))
                base.run("crawl", slug, "--max-pages", arguments.max_pages)
                if not web.score(slug, folder, log := web.take_log())["focus_gain"]:
                    base.run("crawl", slug)
            score = web.score(slug, folder, log + web.take_log())
            gains.append(score["breadth_first_fetches_to_80_percent"] / score["fetches_to_80_percent"])
            print(
                f"{slug}: gain {gains[-1]:.1f}, {score['fetches_to_80_percent']} fetches to 80%,",
                f"{score['robots_violations']} robots violations, {score['fetched_twice']} fetched twice",
                flush=True,
            )
    print(f"Geometric mean: {geometric_mean(gains):.1f}")


if __name__ == "__main__":
    main()
