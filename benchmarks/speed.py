"""Whole crawls of the frozen web, with two workers, against Scrapy in the same run.

Pages a second are by the server's log, from the first request to the last. CPU time is of the whole command.
"""

import argparse
import subprocess
import time
import tomllib
from pathlib import Path

import psutil

from benchmarks.frozen import FrozenWeb, Installation, add_model_argument, timed
from benchmarks.trained import load_trained_topic

SLUG = "birds"
PEERS_PORT = 8471
QUIET_SECONDS = 5


def scrapy(web, program, *arguments):
    command = [program, "runspider", web.folder / "scrapy_peer.py", "-a", f"topic={SLUG}", *arguments]
    return timed(lambda: subprocess.run(command, check=True, cwd="/"))


def foreground(web, model, mysql="", keywords=0):
    with Installation(mysql, KB_SEMANTIC_MODEL=model) as base:
        load_trained_topic(base, web, SLUG, keywords)
        return timed(lambda: base.run("crawl", SLUG))


def untrained(web, model):
    with Installation(KB_SEMANTIC_MODEL=model) as base:
        base.import_topic(web.topic_text(SLUG))
        return timed(lambda: base.run("crawl", SLUG))


def clustered(web, model, mysql=""):
    with Installation(mysql, KB_SEMANTIC_MODEL=model) as base:
        load_trained_topic(base, web, SLUG)
        base.ask(f"from crawler.control.state import start; start(Topic.objects.get(slug='{SLUG}'))")
        began, workers, seen = time.monotonic(), psutil.Process(base.start("work").pid), 0
        while not seen or seen != web.requests_so_far():
            seen, ended = web.requests_so_far(), time.monotonic()
            time.sleep(QUIET_SECONDS if seen else 0.2)
        family = [workers, *workers.children(recursive=True)]
        return ended - began, sum(sum(each.cpu_times()[:4]) for each in family)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the frozen web")
    parser.add_argument("--scrapy", required=True, help="the scrapy program, installed with trafilatura")
    parser.add_argument("--mysql", default="", metavar="URL", help="a server on which to make scratch databases")
    parser.add_argument("--only", nargs="+", default=[""], metavar="WORD", help="run only the rows with these words")
    add_model_argument(parser)
    arguments = parser.parse_args()
    model = arguments.model
    usual = sum(
        map(len, tomllib.loads((arguments.folder / "topics" / f"{SLUG}.toml").read_text())["keywords"].values())
    )
    crawls = {
        "Scrapy, full": lambda web: scrapy(web, arguments.scrapy, "-a", "full=1"),
        "Scrapy, links only": lambda web: scrapy(web, arguments.scrapy),
        "crawl, untrained": lambda web: untrained(web, model),
        f"crawl, {usual} keywords": lambda web: foreground(web, model),
        "crawl, 750 keywords": lambda web: foreground(web, model, keywords=750),
        "qcluster": lambda web: clustered(web, model),
    }
    if arguments.mysql:
        crawls["crawl, MySQL"] = lambda web: foreground(web, model, arguments.mysql)
        crawls["qcluster, MySQL"] = lambda web: clustered(web, model, arguments.mysql)
    print(
        "| Crawler | Pages | Pages a second | Times the first | Seconds in all | CPU ms a page |",
        "|---" * 6 + "|",
        sep="\n",
    )
    peer = None
    with FrozenWeb(arguments.folder, port=PEERS_PORT) as web:
        for name, crawl in crawls.items():
            if not any(word in name for word in arguments.only):
                continue
            seconds, cpu = crawl(web)
            score = web.score(SLUG)
            pages, rate = score["pages"], score["pages_per_second"]
            peer = peer or rate
            print(
                f"| {name} | {pages} | {rate} | {rate / peer:.2f} | {seconds:.1f} | {1000 * cpu / pages:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
