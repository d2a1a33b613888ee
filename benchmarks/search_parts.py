"""The CPU time of the site's search page at 10,000 resources: with no parts, and with 3,000 of them in 150 works.

    python -m benchmarks.search_parts FOLDER

The resources and queries are those of benchmarks.search_speed.
"""

import time
from itertools import islice
from statistics import median

from benchmarks import scratch
from benchmarks.catalogue import command_line, filled, read_articles
from benchmarks.search_speed import p95, queries

RESOURCES, WORKS, PARTS_OF_EACH = 10_000, 150, 20
QUERIES = 240


def measure(name, path, asked):
    from django.test import Client

    client, times = Client(HTTP_HOST="localhost"), []
    client.get(path)
    for _, parameters in asked:
        started = time.process_time()
        assert client.get(path, parameters, follow=True).status_code == 200
        times.append(1000 * (time.process_time() - started))
    print(f"{name:18} median {median(times):5.1f} ms, 95th percentile {p95(times):5.1f} ms", flush=True)


def make_works(topic):
    from canon.urls import url_key
    from catalog.db.change_log import announce

    rows = iter(list(topic.resources.order_by("pk").values_list("pk", "url", "title")))
    for _ in range(WORKS):
        _, url, title = next(rows)
        ids = [pk for pk, *_ in islice(rows, PARTS_OF_EACH)]
        topic.resources.filter(pk__in=ids).update(part_of_title=title, part_of_url=url, part_of_key=url_key(url))
        announce(ids)


def main():
    articles = read_articles(command_line(__doc__, can_keep=False).parse_args().folder)
    scratch.install()
    topic, asked = filled(articles, RESOURCES), list(islice(queries(articles), QUERIES))
    measure("API, no parts", "/api/v1/topics/speed/resources/", asked)
    measure("Page, no parts", "/topics/speed/search/", asked)
    make_works(topic)
    measure("Page, with parts", "/topics/speed/search/", asked)


if __name__ == "__main__":
    main()
