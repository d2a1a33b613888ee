"""How fast the crawler's admin lists and the dashboard answer over a large frontier.

python -m benchmarks.admin [--urls N] [--hosts N]. Set KB_DATABASE_URL to an empty database to measure MySQL.
"""

import argparse
import random
import statistics
import time

from benchmarks import scratch

RUNS = 3
URLS_PER_RESOURCE = 50
KEYWORDS = 600
KEYWORDS_PER_RESOURCE = 8


def fill(urls, hosts):
    from django.db import transaction

    from benchmarks.filling import fill_frontier
    from catalog.db.bulk import insert_rows
    from catalog.db.chunks import chunks
    from catalog.models import FoundKeyword, Keyword, Resource, Topic
    from crawler.models import Crawl, Link, Robots, Url

    topic = Topic.objects.create(slug="large", name="Large")
    words = [f"word{number}" for number in range(KEYWORDS)]
    for word in words:
        Keyword.objects.create(topic=topic, text=word)
    fill_frontier(topic, urls, hosts)
    Crawl.objects.update(running=True)
    chance = random.Random(0)
    for numbers in chunks(range(urls // URLS_PER_RESOURCE)):
        status = chance.choice(Resource.Status.values)
        Resource.objects.bulk_create(
            Resource(topic=topic, url=f"https://a.invalid/{n}", synopsis="word " * 80, status=status) for n in numbers
        )
    resources = list(Resource.objects.values_list("pk", flat=True))
    found = ((pk, word, 1) for pk in resources for word in chance.sample(words[50:], KEYWORDS_PER_RESOURCE))
    kept = list(topic.urls.filter(state=Url.State.KEPT).values_list("pk", flat=True))
    links = ((pk, chance.randint(1, urls), "Read more") for pk in kept for _ in range(25))
    robots = (
        (key, origin, "User-agent: *\nDisallow: /shop/\n" * 10)
        for key, origin in topic.sites.values_list("key", "origin")
    )
    for model, names, rows in (
        (FoundKeyword, ["resource", "keyword", "count"], found),
        (Link, ["source", "target", "anchor"], links),
        (Robots, ["key", "origin", "text"], robots),
    ):
        for chunk in chunks(rows, 2000):
            with transaction.atomic():
                insert_rows(model, names, chunk)


def pages():
    from django.urls import reverse

    from crawler.models import Link, Site

    largest, link = Site.objects.earliest("pk"), Link.objects.latest("pk")
    queries = {
        "url": [
            *("", "p=100", "state=waiting", "state=waiting&p=100", "state=failed", "state=unreadable", "seed=yes"),
            *("seed=yes&state=waiting", f"site={largest.pk}", f"site={largest.pk}&state=waiting"),
            *(f"q={link.target.address}", "q=site-0.invalid", "q=site-77.invalid/news", "q=timber", "q=nowhere"),
            *("q=nowhere&state=waiting", f"q=nowhere&site={largest.pk}", "q=site-0.invalid/nowhere", "q=.invalid"),
        ],
        "site": ["", "p=100", "o=2", "q=site-77", "q=nowhere", "standing=barren", "standing=troubled"],
        "host": ["", "q=site-77", "q=nowhere", "turn=leased"],
        "link": ["", "p=100", f"source={link.source_id}", f"q={link.target.address}", "q=more", "q=nowhere"],
        "robots": ["", "q=nowhere"],
        "urlrule": ["", "q=book"],
        "slot": [""],
    }
    yield reverse("curate:dashboard", args=["large"])
    yield f"/admin/crawler/url/{link.source_id}/change/"
    yield f"/admin/crawler/site/{largest.pk}/change/"
    for model, each in queries.items():
        yield from (f"/admin/crawler/{model}/?{query}".rstrip("?") for query in each)
    Site.objects.update(failures=1, due_at=time.time() + 3600)
    yield reverse("curate:dashboard", args=["large"]) + "#when-no-host-answers"
    Site.objects.update(failures=0, due_at=0)


def measure():
    from django.contrib.auth.models import User
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.get_or_create(username="benchmark", is_staff=True, is_superuser=True)[0])
    print("median ms  CPU ms  queries  page")
    for page in pages():
        walls, cpus = [], []
        for _ in range(RUNS):
            began, worked = time.perf_counter(), time.process_time()
            with CaptureQueriesContext(connection) as queries:
                status = client.get(page).status_code
            walls.append(1000 * (time.perf_counter() - began))
            cpus.append(1000 * (time.process_time() - worked))
            if status != 200:
                raise SystemExit(f"{page} answered {status}.")
        print(f"{statistics.median(walls):9.0f} {statistics.median(cpus):7.0f} {len(queries):8}  {page}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--urls", type=int, default=1_000_000)
    parser.add_argument("--hosts", type=int, default=50_000)
    options = parser.parse_args()
    scratch.install()
    fill(options.urls, options.hosts)
    measure()
