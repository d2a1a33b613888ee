"""nDCG@10 through the API, by words alone and, if a model is named, with meaning.

    python -m benchmarks.search_quality FOLDER [--model Xenova/all-MiniLM-L6-v2]

FOLDER holds documents.jsonl (id, title, abstract) and queries.jsonl (query, relevant).
"""

import argparse
import json
import math
from pathlib import Path
from statistics import mean

from benchmarks import scratch

DEPTH = 10
SITE = "https://example.org/"


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def load(documents, field):
    """A topic whose resources have their abstracts in one field: `synopsis` or `text`."""
    from catalog.exchange.importing import import_records
    from catalog.models import Topic

    topic = Topic.objects.create(slug=field, name=field)
    records = ({"url": SITE + row["id"], "title": row["title"], field: row["abstract"]} for row in documents)
    import_records(topic, records, "approved")
    return topic


def ndcg(found, relevant):
    gains = [1 / math.log2(rank + 2) for rank in range(DEPTH)]
    return sum(gain for gain, name in zip(gains, found, strict=False) if name in relevant) / sum(gains[: len(relevant)])


def scores(topic, queries):
    from django.test import Client

    client = Client(HTTP_HOST="localhost")
    for query in queries:
        reply = client.get(f"/api/v1/topics/{topic.slug}/resources/", {"q": query["query"], "page_size": DEPTH})
        yield ndcg([result["url"].removeprefix(SITE) for result in reply.json()["results"]], set(query["relevant"]))


def report(name, topics, queries):
    for topic in topics:
        each = list(scores(topic, queries))
        halves = f"odd queries {mean(each[::2]):.3f}, even {mean(each[1::2]):.3f}"
        print(f"{name}, abstract as {topic.slug}: nDCG@10 {mean(each):.3f} ({halves})", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", help="a value for KB_SEMANTIC_MODEL")
    options = parser.parse_args()
    scratch.install()

    from django.conf import settings
    from django.core.management import call_command

    documents, queries = read(options.folder / "documents.jsonl"), read(options.folder / "queries.jsonl")
    topics = [load(documents, field) for field in ("synopsis", "text")]
    settings.KB_SEMANTIC_MODEL = ""
    report("Words", topics, queries)
    if options.model:
        settings.KB_SEMANTIC_MODEL = options.model
        call_command("embed")
        report("Words and meaning", topics, queries)


if __name__ == "__main__":
    main()
