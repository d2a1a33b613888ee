"""The time of a whole API reply, with 20 results and all facets, at 10,000 and at 100,000 resources.

    python -m benchmarks.search_speed FOLDER

FOLDER holds articles.jsonl.xz (name, subjects, paragraphs). Each resource is a run of an article's paragraphs with
made-up details. Queries take their words from the resources, so common words are asked for most.
"""

import argparse
import json
import lzma
import random
import re
import time
from collections import defaultdict
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

from benchmarks import scratch

SIZES = (10_000, 100_000)
TEXT_CHARS = 2000
QUERIES_OF_A_KIND = 60
TYPES = ("journal article", "report", "thesis", "fact sheet", "conference paper")


def read_articles(folder):
    with lzma.open(folder / "articles.jsonl.xz") as lines:
        return [article for article in map(json.loads, lines) if article["paragraphs"] and article["subjects"]]


def records(articles):
    chance = random.Random(0)
    for number, article in enumerate(cycle(articles)):
        start = chance.randrange(len(article["paragraphs"]))
        text = " ".join(article["paragraphs"][start : start + 8])[:TEXT_CHARS]
        words = text.split()
        yield {
            "url": f"https://site{int(chance.paretovariate(0.4)) % 5000}.example.org/{number}",
            "title": " ".join([article["name"].replace("_", " ") + ":", *words[:6]]),
            "authors": [f"Author {chance.randrange(20_000)}" for _ in range(2)],
            "published": str(chance.randrange(1980, 2026)),
            "synopsis": " ".join(words[:60]),
            "text": text,
            "type": chance.choice(TYPES),
            "language": chance.choice(["en"] * 8 + ["de", "fr"]),
            "categories": list(dict.fromkeys(subject.split(".")[0] for subject in article["subjects"]))[:2],
            "keywords": [{"keyword": f"keyword {n}", "count": 2} for n in chance.sample(range(750), 5)],
            "referrals": int(chance.paretovariate(1.5)) - 1,
        }


def queries(articles):
    """Pairs of a kind and its parameters."""
    from catalog.search.words import STOP_WORDS

    chance = random.Random(1)
    usable = (record for record in records(articles) if len(record["text"]) > TEXT_CHARS / 2)
    for record in islice(usable, 0, 20 * QUERIES_OF_A_KIND, 20):
        running = re.findall(r"[a-z]+", record["text"].lower())
        words = chance.sample([word for word in running if word not in STOP_WORDS and len(word) > 3], 3)
        at = chance.randrange(len(running) - 16)
        yield "no words", {"sort": chance.choice(["relevance", "date", "added", "referrals"])}
        yield "one word", {"q": words[0]}
        yield "two words", {"q": " ".join(words[:2])}
        yield "three words", {"q": " ".join(words)}
        yield "phrase", {"q": '"' + " ".join(running[at : at + 3]) + '"'}
        yield "misspelt", {"q": words[1][:2] + "x" + words[1][2:]}
        yield "two filters", {"q": words[2], "category": record["categories"][0], "type": record["type"]}
        yield "16-word question", {"q": " ".join(running[at : at + 16])}


def measure(topic, asked):
    """Print the times by kind of query, and return the 95th percentile of all."""
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client, path = Client(HTTP_HOST="localhost"), f"/api/v1/topics/{topic.slug}/resources/"
    started = time.process_time()
    count = client.get(path).json()["count"]
    print(f"\n{count:,} resources; the index caught up in {time.process_time() - started:.1f} s of CPU")
    with CaptureQueriesContext(connection) as captured:
        client.get(path, {"q": "world"})
    print(f"{len(captured)} database queries for one search")
    wall, cpu = defaultdict(list), defaultdict(list)
    for kind, parameters in asked:
        started, spent = time.perf_counter(), time.process_time()
        assert client.get(path, parameters).status_code == 200
        for times, seconds in ((wall, time.perf_counter() - started), (cpu, time.process_time() - spent)):
            times[kind].append(1000 * seconds)
            times["all"].append(1000 * seconds)
    print(f"{'ms':18}{'median':>8}{'95th':>8}{'CPU 95th':>10}")
    for kind in sorted(wall, key="all".__eq__):
        print(f"{kind:18}{median(wall[kind]):8.1f}{p95(wall[kind]):8.1f}{p95(cpu[kind]):10.1f}", flush=True)
    return p95(wall["all"])


def p95(times):
    return quantiles(times, n=20)[-1]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    articles = read_articles(parser.parse_args().folder)
    scratch.install()

    from catalog.exchange.importing import import_records
    from catalog.models import Topic

    topic, supply, asked = Topic.objects.create(slug="speed", name="Speed"), records(articles), list(queries(articles))
    percentiles = []
    for size in SIZES:
        import_records(topic, islice(supply, size - topic.resources.count()), "approved")
        percentiles.append(measure(topic, asked))
    print(f"\nThe 95th percentile grew {percentiles[-1] / percentiles[0]:.1f} times.")


if __name__ == "__main__":
    main()
