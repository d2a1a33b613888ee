"""What judging and retraining cost in CPU time: python -m benchmarks.judging FROZEN_WEB_FOLDER

Retraining goes through the database, on 5,000 decisions about whole articles in 19 categories.
"""

import json
import time
from dataclasses import replace
from importlib.resources import files
from itertools import cycle, islice

from benchmarks import scratch
from benchmarks.learning import articles, data_folder, topics
from crawler.judging.registry import judge_for

DECISIONS = 5_000
PAGES = 500
ROUNDS = 3


def seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def milliseconds_each(judging, pages):
    return 1000 * min(seconds(lambda: list(map(judging, pages))) for _ in range(ROUNDS)) / len(pages)


def decisions(everything, slugs):
    """There are fewer articles than decisions, so some come again under another title."""
    for number, (page, subjects) in enumerate(islice(cycle(everything), DECISIONS)):
        categories = [subject for subject in subjects if subject in slugs][:1]
        record = {"url": f"https://example.org/{number}", "title": f"{page.title} {number}", "text": page.text}
        yield record | {"categories": categories, "status": "approved" if categories else "rejected"}


def main():
    folder = data_folder(__doc__)
    scratch.install()
    from catalog.exchange.importing import import_records
    from crawler.learning.refresh import catch_up
    from crawler.learning.training import train
    from crawler.pipeline.profiles import profile_of
    from crawler.topic_file import import_topic

    everything = articles(folder)
    pages = [page for page, _ in everything[:: len(everything) // PAGES]]
    _, few, _ = next(topics(folder))
    shipped, _ = import_topic(files("knowledgebase") / "topics" / "urban-wood.toml")
    for profile in (few, replace(few, terms=few.terms + shipped.terms())):
        cost = milliseconds_each(judge_for(profile).glance, pages)
        print(f"A glance with {len(profile.terms)} keywords: {cost:.2f} ms")

    topic, _ = import_topic(folder / "topics" / "birds.toml")
    import_records(topic, decisions(everything, json.loads((folder / "topics" / "categories.json").read_text())))
    print(f"Retraining on {DECISIONS:,} decisions: {seconds(lambda: train(topic)):.1f} s")
    print(f"An assessment by those models: {milliseconds_each(judge_for(profile_of(topic)).assess, pages):.2f} ms")
    catch_up(topic)
    print(f"Catching up with nothing new: {1000 * seconds(lambda: catch_up(topic)):.0f} ms")


if __name__ == "__main__":
    main()
