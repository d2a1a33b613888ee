"""The CPU time that the author, publisher and own facets add to a search of 100,000 resources.

    python -m benchmarks.facets

The resources are made up: three authors each among 50,000, one of 10,000 publishers, three of 2,000 tags and a choice.
"""

import random
import time
from statistics import median

from benchmarks import scratch

RESOURCES = 100_000
ROUNDS = 21
SHARES = {"all": 1, "tenth": 10, "hundredth": 100, "thousandth": 1000}  # a word, and one in how many resources has it
MEASURED = ("author", "publisher", "field_tags", "field_audience")


def fill(topic):
    from catalog.db.chunks import chunks
    from catalog.models import Resource

    chance, tags = random.Random(0), topic.own_fields.get()
    audience = topic.own_fields.create(
        name="Audience", kind="choice", choices=[*"ABCDE"], is_public=True, is_facet=True
    )

    def names(noun, count, among):
        return list({f"{noun} {int(among * chance.random() ** 2)}" for _ in range(count)})

    for numbers in chunks(range(RESOURCES), 1000):
        Resource.objects.bulk_create(
            Resource(
                topic=topic,
                status="approved",
                url=f"https://example.org/{number}",
                site=names("site", 1, 5000)[0],
                title=" ".join(f"{word}s" for word, share in SHARES.items() if number % share == 0),
                published=str(chance.randrange(1980, 2026)),
                authors=names("Author", 3, 50_000),
                publisher=names("Publisher", 1, 10_000)[0],
                own_values={tags.stored_as: names("tag", 3, 2000), audience.stored_as: [chance.choice("ABCDE")]},
            )
            for number in numbers
        )


def milliseconds(topic, word, without):
    from catalog.search.request import Search
    from catalog.search.results import Results

    times = []
    for _ in range(ROUNDS):
        results = Results(topic, Search(f"{word}s"))
        for facet in without:
            del results._facets._columns[facet]
        started = time.process_time()
        assert results.facets["year"]
        times.append(1000 * (time.process_time() - started))
    return median(times)


def main():
    scratch.install()

    from catalog.models import Topic

    topic = Topic.objects.create(slug="facets", name="Facets")
    fill(topic)
    print(f"{'results':>8}{'others':>8}" + "".join(f"{'+' + facet:>17}" for facet in MEASURED))
    for word, share in SHARES.items():
        base = milliseconds(topic, word, MEASURED)
        added = [milliseconds(topic, word, set(MEASURED) - {facet}) - base for facet in MEASURED]
        print(f"{RESOURCES // share:8,}{base:8.1f}" + "".join(f"{ms:17.1f}" for ms in added))


if __name__ == "__main__":
    main()
