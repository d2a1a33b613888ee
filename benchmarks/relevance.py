"""Precision at 90% recall after 100 decisions: python -m benchmarks.relevance FROZEN_WEB_FOLDER

Of the articles that pass a topic's gate, 100 random ones are decided and the rest are ranked by their score.
"""

import random
from statistics import mean

from benchmarks.learning import options, queues, retrained, scored

DECISIONS = 100
RECALL = 0.9
SEEDS = range(5)
COLUMNS = ("gate", "no decisions", "100 decisions", "bad set aside", "good set aside")


def precision(scores, verdicts):
    ranked = [good for _, good in sorted(zip(scores, verdicts, strict=True), key=lambda pair: -pair[0])]
    found = 0
    for read, good in enumerate(ranked, 1):
        found += good
        if found >= RECALL * sum(ranked):
            return found / read
    return 0.0


def trial(profile, passed, seed):
    shuffled = list(passed)
    random.Random(seed).shuffle(shuffled)
    decided, waiting = shuffled[:DECISIONS], shuffled[DECISIONS:]
    verdicts = [lesson.on_topic for lesson in waiting]
    before, _ = scored(retrained(profile, [], shuffled), waiting)
    after, aside_below = scored(retrained(profile, decided, waiting), waiting)
    sides = ([score for score, good in zip(after, verdicts, strict=True) if good == side] for side in (False, True))
    aside = (sum(score < aside_below for score in side) / max(len(side), 1) for side in sides)
    return mean(verdicts), precision(before, verdicts), precision(after, verdicts), *aside


def show(name, trials):
    means = [mean(column) for column in zip(*trials, strict=True)]
    print(f"{name:12}", *(f"{value:15.3f}" for value in means))
    return means


def main():
    given = options(__doc__)
    print(" " * 12, *(f"{column:>15}" for column in COLUMNS))
    rows = []
    for name, profile, passed in queues(given):
        rows.append(show(name, [trial(profile, passed, seed) for seed in SEEDS]))
    show("mean", rows)


if __name__ == "__main__":
    main()
