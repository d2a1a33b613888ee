"""The estimate of the good finds that remain after 100 decisions: python -m benchmarks.remaining FROZEN_WEB_FOLDER

The articles that pass a topic's gate are reviewed in the review screen's order, with retraining every 10 decisions.
An error is a share of the truth, or of 10 where fewer remain.
"""

import random
from statistics import mean

from benchmarks.learning import options, queues, retrained, scored
from benchmarks.screening import next_batch
from crawler.judging.learned import relevance
from crawler.judging.learned.calibration import calibrated

DECISIONS = 100
FEW = 10


def after_review(profile, lessons):
    """The estimate, which may be None, and the truth."""
    read, chance = [], random.Random(0)
    while len(read) < min(DECISIONS, len(lessons)):
        profile, batch = next_batch(profile, lessons, read, chance)
        read += batch
    waiting = [lesson for at, lesson in enumerate(lessons) if at not in read]
    profile = retrained(profile, [lessons[at] for at in read], waiting)
    scores, aside_below = scored(profile, waiting)
    queue = [(score, one.on_topic) for score, one in zip(scores, waiting, strict=True) if score >= aside_below]
    curve = calibrated(profile.models[relevance.NAME], scores)
    return sum(curve.chance(score) for score, _ in queue) if curve else None, sum(good for _, good in queue)


def main():
    pairs = []
    for name, profile, lessons in queues(options(__doc__)):
        estimate, truth = after_review(profile, lessons)
        print(f"{name:14} truth {truth:3}, estimate {'withheld' if estimate is None else round(estimate)}", flush=True)
        pairs += [] if estimate is None else [(estimate, truth)]
    if pairs:
        errors = [abs(estimate - truth) / max(truth, FEW) for estimate, truth in pairs]
        estimated, true = map(sum, zip(*pairs, strict=True))
        print(f"Mean error {mean(errors):.2f}. In all, {estimated:.0f} were estimated and {true} remained.")


if __name__ == "__main__":
    main()
