"""How much reading the review order saves (WSS@95): python -m benchmarks.screening SCREENING_FOLDER

The topic has no keywords. Review starts from one included and one excluded record, and retrains every 10 decisions.
The order is the review screen's, with its doubtful items and spot checks. What was set aside is read last.
"""

import gzip
import json
import math
import random
from itertools import chain, islice
from statistics import mean

from benchmarks.learning import options, retrained, scored
from catalog.moderation.queue_order import QueueItem, arranged
from crawler.judging.assessment import TopicConfig
from crawler.judging.learned.dataset import DatasetBuilder

BATCH = 10
RECALL = 0.95
SEEDS = range(3)


def next_batch(profile, lessons, read, chance):
    """The profile as it is retrained on what was read, and what is to be read next."""
    unread = sorted(set(range(len(lessons))) - set(read))
    waiting = [lessons[at] for at in unread]
    profile = retrained(profile, [lessons[at] for at in read], waiting)
    scores, aside_below = scored(profile, waiting)
    items = list(map(QueueItem, unread, scores))
    queue = [item for item in items if item.score >= aside_below]
    aside = sorted((item for item in items if item.score < aside_below), key=lambda item: -item.score)
    order = arranged(queue, chance.sample(aside, len(aside)), shown=[""] * len(read))
    return profile, list(dict.fromkeys(islice(chain(order, (item.id for item in aside)), BATCH)))


def work_saved(profile, lessons, seed):
    chance = random.Random(seed)
    sides = ([at for at, lesson in enumerate(lessons) if lesson.on_topic == side] for side in (True, False))
    read = [chance.choice(side) for side in sides]
    wanted = math.ceil(RECALL * sum(lesson.on_topic for lesson in lessons)) - 1
    while wanted:
        profile, batch = next_batch(profile, lessons, read, chance)
        for at in batch:
            if wanted:
                read.append(at)
                wanted -= lessons[at].on_topic
    return RECALL - len(read) / len(lessons)


def main():
    given = options(__doc__)
    profile = TopicConfig(encoder=given.encoder)
    teacher = DatasetBuilder(profile)
    means = []
    for path in sorted(path for path in given.folder.glob("*.jsonl.gz") if given.only in path.name):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            rows = list(map(json.loads, lines))
        lessons = [teacher.lesson(row["title"] or "", row["abstract"] or "", row["included"]) for row in rows]
        saved = [work_saved(profile, lessons, seed) for seed in SEEDS]
        means.append(mean(saved))
        by_seed = " ".join(f"{one:.3f}" for one in saved)
        print(f"{path.name.removesuffix('.jsonl.gz'):24} {means[-1]:.3f}  by seed: {by_seed}", flush=True)
    print(f"Mean WSS@95 {mean(means):.3f}")


if __name__ == "__main__":
    main()
