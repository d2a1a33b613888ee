"""Fills a topic with made-up approved resources, for the benchmarks of search.

The frozen web's folder holds articles.jsonl.xz (name, subjects, paragraphs). Each resource is a run of an article's
paragraphs with made-up details.
"""

import argparse
import json
import lzma
import random
from datetime import timedelta
from itertools import cycle, islice
from pathlib import Path

SLUG = "speed"
TEXT_CHARS = 2000
ROWS_AT_ONCE = 2000
TYPES = ("journal article", "report", "thesis", "fact sheet", "conference paper")
COPIED = ("url", "title", "authors", "published", "synopsis", "type", "language", "referrals")
DERIVED = ("id", "topic", "site", "status", "origin", "decided_at", "quality", "primary_category", "secondary_category")


def command_line(description, can_keep=True):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="the frozen web")
    if can_keep:
        parser.add_argument("--keep", type=Path, metavar="DATA", help="a data folder to fill once, and use again")
    return parser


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


def filled(articles, size):
    """The topic, with at least so many resources. Its index is left to catch up."""
    from django.db import transaction

    from catalog.db.chunks import chunks
    from catalog.models import Topic

    topic, _ = Topic.objects.get_or_create(slug=SLUG, name="Speed")
    if (held := topic.resources.count()) < size:
        for some in chunks(islice(enumerate(records(articles), 1), held, size), ROWS_AT_ONCE):
            with transaction.atomic():
                _insert(topic, dict(some))
    return topic


def _insert(topic, by_id):
    """As an import would store them, in a tenth of the time."""
    from django.utils import timezone
    from django.utils.text import slugify

    from canon.urls import site_of, url_key
    from catalog.db.bulk import insert_rows
    from catalog.db.change_log import announce
    from catalog.models import Address, FoundKeyword, Resource, ResourceText

    categories = {
        name: topic.categories.get_or_create(name=name, defaults={"slug": slugify(name)})[0].pk
        for name in sorted({name for record in by_id.values() for name in record["categories"]})
    }
    now, ranked, rows = timezone.now(), Resource(), []
    for pk, record in by_id.items():
        ranked.referrals = record["referrals"]
        ranked.rank_quality(len(record["keywords"]))
        copied = record | {"authors": json.dumps(record["authors"])}
        filed = [*map(categories.get, record["categories"]), None][:2]
        derived = (pk, topic.pk, site_of(record["url"]), "approved", "imported", now - timedelta(hours=pk % 10_000))
        rows.append((*map(copied.get, COPIED), *derived, ranked.quality, *filed))
    insert_rows(Resource, COPIED + DERIVED, rows)
    insert_rows(ResourceText, ["resource", "text"], [(pk, record["text"]) for pk, record in by_id.items()])
    addresses = [(topic.pk, pk, record["url"], url_key(record["url"])) for pk, record in by_id.items()]
    insert_rows(Address, ["topic", "resource", "url", "key"], addresses)
    keywords = [(pk, found["keyword"], found["count"]) for pk, record in by_id.items() for found in record["keywords"]]
    insert_rows(FoundKeyword, ["resource", "keyword", "count"], keywords)
    announce(list(by_id))
