"""Precision at 90% recall after 100 decisions: python -m benchmarks.relevance FROZEN_WEB_FOLDER

Of the articles that pass a topic's gate, 100 random ones are decided and the rest are ranked by their score.
"""

import random
from statistics import mean

from benchmarks.learning import articles, data_folder, topics, trained_judge
from crawler.judging.assessment import Verdict
from crawler.judging.learned.dataset import DatasetBuilder
from crawler.judging.registry import judge_for

DECISIONS = 100
RECALL = 0.9
SEEDS = range(5)
COLUMNS = ("gate", "no decisions", "100 decisions", "bad set aside", "good set aside")


def precision(assessed):
    ranked = [good for _, good in sorted(assessed, key=lambda pair: -pair[0].score)]
    found = 0
    for read, good in enumerate(ranked, 1):
        found += good
        if found >= RECALL * sum(ranked):
            return found / read
    return 0.0


def trial(profile, passed, seed):
    shuffled = list(passed)
    random.Random(seed).shuffle(shuffled)
    teacher = DatasetBuilder(profile)
    lessons = [teacher.lesson(document.title, document.text, good) for document, good in shuffled[:DECISIONS]]
    before, after = (
        [(judge.assess(document), good) for document, good in shuffled[DECISIONS:]]
        for judge in (judge_for(profile), trained_judge(profile, lessons))
    )
    aside = (mean(said.verdict is Verdict.ASIDE for said, good in after if good == side) for side in (False, True))
    return mean(good for _, good in before), precision(before), precision(after), *aside


def show(name, trials):
    means = [mean(column) for column in zip(*trials, strict=True)]
    print(f"{name:12}", *(f"{value:15.3f}" for value in means))
    return means


def main():
    folder = data_folder(__doc__)
    everything = articles(folder)
    print(" " * 12, *(f"{column:>15}" for column in COLUMNS))
    rows = []
    for name, profile, wanted in topics(folder):
        judge = judge_for(profile)
        passed = [(page, bool(wanted & set(subjects))) for page, subjects in everything if judge.glance(page).passes]
        rows.append(show(name, [trial(profile, passed, seed) for seed in SEEDS]))
    show("mean", rows)


if __name__ == "__main__":
    main()
