"""The time of a whole API reply, with 20 results and all facets, at 10,000 and at 100,000 resources.

    python -m benchmarks.search_speed FOLDER [--sizes N ...] [--keep DATA]

The resources are those of benchmarks.catalogue. Queries take their words from them, so common words are asked for most.
"""

import random
import re
import time
from collections import defaultdict
from itertools import islice
from statistics import median, quantiles

from benchmarks import scratch
from benchmarks.catalogue import TEXT_CHARS, command_line, filled, read_articles, records

SIZES = (10_000, 100_000)
QUERIES_OF_A_KIND = 60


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
    print(f"{'ms':18}{'median':>8}{'95th':>8}{'CPU median':>12}{'CPU 95th':>10}")
    for kind in sorted(wall, key="all".__eq__):
        clock = f"{median(wall[kind]):8.1f}{p95(wall[kind]):8.1f}"
        print(f"{kind:18}{clock}{median(cpu[kind]):12.1f}{p95(cpu[kind]):10.1f}", flush=True)
    return p95(wall["all"])


def p95(times):
    return quantiles(times, n=20)[-1]


def main():
    parser = command_line(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES, metavar="N", help="a kept folder only grows")
    options = parser.parse_args()
    articles = read_articles(options.folder)
    scratch.install(options.keep)
    asked = list(queries(articles))
    percentiles = [measure(filled(articles, size), asked) for size in sorted(options.sizes)]
    if len(percentiles) > 1:
        print(f"\nThe 95th percentile grew {percentiles[-1] / percentiles[0]:.1f} times.")


if __name__ == "__main__":
    main()
