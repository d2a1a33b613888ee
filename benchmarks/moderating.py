"""How fast the moderators' pages answer over a large catalogue: python -m benchmarks.moderating [--resources N]

Set KB_DATABASE_URL to an empty database to measure MySQL.
"""

import argparse
import random
import statistics
import time

from benchmarks import scratch

RUNS = 3
LIST = "/admin/catalog/resource/"
DECISIONS = "/admin/catalog/decision/"
SCREEN = LIST + "review/large/"


def fill(count):
    """Every resource is pending and has been imported, which is the worst case for the queue."""
    from catalog.db.chunks import chunks
    from catalog.models import Decision, Resource, ResourceText, Topic

    chance = random.Random(0)
    words = [f"word{number}" for number in range(5000)]
    topic = Topic.objects.create(slug="large", name="Large")
    categories = [topic.categories.create(name=word) for word in words[:19]]
    for word in words[:100]:
        topic.keywords.create(text=word)
    for numbers in chunks(range(1, count + 1), 1000):
        sites = {number: f"site{int(chance.paretovariate(0.5)) % 2000}.invalid" for number in numbers}
        Resource.objects.bulk_create(
            Resource(
                pk=number,
                topic=topic,
                url=f"https://{site}/{number}",
                site=site,
                title=" ".join(chance.choices(words, k=8)),
                synopsis=" ".join(chance.choices(words, k=60)),
                authors=chance.choices(words, k=2),
                primary_category=chance.choice(categories),
                score=chance.random(),
                aside="relevance" if number % 10 == 0 else "",
            )
            for number, site in sites.items()
        )
        Decision.objects.bulk_create(Decision(topic=topic, resource_id=number, action="import") for number in numbers)
    text = " ".join(chance.choices(words, k=5000))
    ResourceText.objects.create(resource=Resource.objects.queued().latest("score"), text=text)


def requests():
    queries = ["", "p=1000", "status__exact=pending&aside=no", "aside=yes", "flagged=yes", "category=3"]
    queries += ["health__exact=dead", "o=1", "o=-5", "q=word4711", "q=nowhere+at+all"]
    yield from (("GET", f"{LIST}?{query}".rstrip("?"), None) for query in queries)
    yield from (("GET", url, None) for url in (LIST + "1/change/", DECISIONS, DECISIONS + "?q=word4711", SCREEN))
    yield "POST", SCREEN + "next/", {}
    yield "POST", SCREEN + "2/", {"verdict": "approve"}


def measure():
    from django.contrib.auth.models import User
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from catalog.models import Resource

    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.create(username="benchmark", is_staff=True, is_superuser=True))
    print("median ms  CPU ms  queries  request")
    for method, url, fields in requests():
        runs = []
        for _ in range(RUNS):
            version = {"version": Resource.objects.get(pk=2).version}
            began = time.perf_counter(), time.process_time()
            with CaptureQueriesContext(connection) as queries:
                reply = client.get(url) if method == "GET" else client.post(url, fields | version)
            runs.append((time.perf_counter() - began[0], time.process_time() - began[1]))
            if reply.status_code != 200:
                raise SystemExit(f"{url} answered {reply.status_code}.")
        wall, cpu = (1000 * statistics.median(times) for times in zip(*runs, strict=True))
        print(f"{wall:9.0f} {cpu:7.0f} {len(queries):8}  {method} {url}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--resources", type=int, default=100_000)
    count = parser.parse_args().resources
    scratch.install()
    fill(count)
    measure()
