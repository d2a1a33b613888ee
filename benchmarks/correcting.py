"""How fast a large topic is corrected in bulk: python -m benchmarks.correcting [--resources N]"""

import argparse
import random
import time
from contextlib import contextmanager

from benchmarks import scratch

CHANGED = 1000
SYLLABLES = [first + second for first in "bdfgklmnprstvw" for second in ("a", "e", "i", "o", "an", "er")]


def fill(count):
    """Each resource has two authors, each spelled in one of three ways."""
    from catalog.db.chunks import chunks
    from catalog.models import Resource, Topic

    chance = random.Random(0)

    def word(syllables):
        return "".join(chance.choices(SYLLABLES, k=syllables)).title()

    families = [word(3) for _ in range(count // 10)]
    people = [(word(2), chance.choice(families)) for _ in range(count // 2)]
    bodies = [f"{word(2)} {word(2)}" for _ in range(count // 20)]

    def resource(number):
        authors = [chance.choice(["{0} {1}", "{1}, {0}", "{0[0]}. {1}"]).format(*p) for p in chance.sample(people, 2)]
        publisher = chance.choice(["Department of {}", "The Dept. of {}"]).format(chance.choice(bodies))
        return Resource(topic=topic, url=f"http://a.test/{number}", title=word(5), authors=authors, publisher=publisher)

    topic = Topic.objects.create(slug="large", name="Large")
    for numbers in chunks(range(count), 2000):
        Resource.objects.bulk_create(map(resource, numbers))
    return topic


@contextmanager
def timed(what):
    began = time.process_time()
    yield
    print(f"{time.process_time() - began:7.2f} s of CPU  {what}", flush=True)


def measure(topic):
    from django.contrib.auth.models import User
    from django.test import Client

    from catalog.moderation import batches
    from catalog.moderation.bulk_edits import BulkEdit
    from catalog.moderation.names import resources_naming
    from catalog.moderation.undo_batch import undo_batch
    from crawler.services.name_proposals import find_proposals

    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.create(username="benchmark", is_staff=True, is_superuser=True))
    client.get("/admin/topics/large/resources/")
    for query in ("", "?q=bana", "?order=title&page=100", "names/?q=bana"):
        with timed(f"resources/{query}"):
            if client.get(f"/admin/topics/large/resources/{query}").status_code != 200:
                raise SystemExit(f"{query} was refused.")
    for field in ("authors", "publisher"):
        with timed(f"proposing variants of {field}"):
            find_proposals(topic, field)
    with timed("finding the resources of a merge"):
        resources_naming(topic, "authors", ["Ann Lee"])
    batch, ids = batches.begin(topic.pk, None, "Set"), list(topic.resources.values_list("pk", flat=True)[:CHANGED])
    with timed(f"setting the publisher of {len(ids):,}"):
        batches.carry_out(batch, ids, BulkEdit("publisher", "Kew").as_change(topic, None))
    with timed("undoing that"):
        undo_batch(batch, None)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--resources", type=int, default=100_000)
    count = parser.parse_args().resources
    scratch.install()
    measure(fill(count))
