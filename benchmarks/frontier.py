"""The cost of claiming work and of storing a page, with a frontier of 100,000 URLs and with one of 1,000,000.

Nothing is fetched: each claim is answered with a made-up off-topic page, whose links are new and known in equal parts.
Storing includes the link model's retraining and reordering. Set KB_DATABASE_URL to an empty database to measure MySQL.
"""

import argparse
import os
import random
import time
from collections import Counter

from benchmarks import scratch

URLS_PER_HOST = 20
LINKS = 40
BATCH = 8
ROUNDS = 10
BATCHES_PER_ROUND = 40


def filled_topic(urls):
    from benchmarks.filling import fill_frontier
    from canon.urls import text_key
    from catalog.db.bulk import insert_rows
    from catalog.models import Topic
    from crawler.models import Robots

    topic = Topic.objects.create(slug=f"of-{urls}", name=f"{urls:,} URLs")
    topic.keywords.create(text="urban wood", role="core")
    fill_frontier(topic, urls, urls // URLS_PER_HOST)
    origins = list(topic.sites.values_list("origin", flat=True))
    for start in range(0, len(origins), 1000):
        rows = [(text_key(origin), origin, time.time() + 10**6) for origin in origins[start : start + 1000]]
        insert_rows(Robots, ["key", "origin", "expires_at"], rows)
    return topic


def crawl_a_little(topic, known, chance):
    """Seconds spent claiming and storing, and the pages."""
    from crawler.frontier.claims import claim
    from crawler.frontier.robots import RobotsCache
    from crawler.frontier.states import wake
    from crawler.judging.links.features import bare_clue
    from crawler.learning.links import learn_links
    from crawler.models import Url
    from crawler.pipeline.context import TopicContext
    from crawler.pipeline.results import ClaimResult, HostUse, PageResult
    from crawler.pipeline.store import store
    from crawler.reading.document import PageLink

    def answer(held):
        own = [f"{held.url.address}-{chance.getrandbits(40)}" for _ in range(LINKS // 2)]
        urls = own + chance.sample(known, LINKS // 2)
        links = tuple((PageLink(url, "A page"), bare_clue(url, "A page", chance.random(), matcher)) for url in urls)
        return ClaimResult(
            held, HostUse(time.time()), PageResult(Url.State.OFF_TOPIC, "Made up.", relevance=0.1, links=links)
        )

    loaded, robots, spent = TopicContext(topic), RobotsCache(), Counter()
    matcher = loaded.judge.matcher
    for _ in range(BATCHES_PER_ROUND):
        began = time.perf_counter()
        wake(topic)
        claims = claim(topic, BATCH, robots)
        spent["claiming"] += time.perf_counter() - began
        outcomes = [answer(held) for held in claims]
        began = time.perf_counter()
        learn_links(loaded, store(loaded, outcomes), len(outcomes))
        spent.update(storing=time.perf_counter() - began, pages=len(claims))
    return spent


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--urls", type=int, default=1_000_000, help="in the larger frontier; the smaller has a tenth")
    urls = parser.parse_args().urls
    os.environ["KB_CRAWL_DELAY"] = "0"
    scratch.install()
    from crawler.models import Url

    chance, results = random.Random(0), []
    for size in (urls // 10, urls):  # the smaller first, while the tables hold nothing else
        topic = filled_topic(size)
        known = list(Url.objects.filter(topic=topic).values_list("address", flat=True))
        spent = sum((crawl_a_little(topic, known, chance) for _ in range(ROUNDS)), Counter())
        results.append({step: 1000 * spent[step] / spent["pages"] for step in ("claiming", "storing")})
        print(f"{topic}:", ", ".join(f"{step} {ms:.2f} ms" for step, ms in results[-1].items()), "a page", flush=True)
    small, large = results
    print("Times slower:", ", ".join(f"{step} {large[step] / small[step]:.2f}" for step in small))
    print(f"Both together: {sum(large.values()) / sum(small.values()):.2f}")


if __name__ == "__main__":
    main()
