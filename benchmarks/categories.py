"""How often the primary category is right: python -m benchmarks.categories FROZEN_WEB_FOLDER

The categories have names, and no keywords or descriptions. They get no examples, and then 308. The other articles
are the queue.
"""

import json
import random
import time
from dataclasses import replace
from statistics import mean

from benchmarks.learning import articles, options, trained_judge
from crawler.judging.assessment import CategorySpec, TopicConfig
from crawler.judging.learned.dataset import DatasetBuilder

EXAMPLES = 308
WORDS = 600
SEEDS = range(5)


def accuracy(profile, labelled, finds, examples, seed):
    shuffled = list(labelled)
    random.Random(seed).shuffle(shuffled)
    teacher = DatasetBuilder(profile)
    lessons = [teacher.lesson(document.title, document.text, True, slug) for document, slug in shuffled[:examples]]
    judge = trained_judge(profile, lessons, [finds[document.title] for document, _ in shuffled[examples:]])
    started = time.process_time()
    right = [judge.assess(document).categories[0] == slug for document, slug in shuffled[examples:]]
    return mean(right), 1000 * (time.process_time() - started) / len(right)


def main():
    given = options(__doc__)
    folder = given.folder
    slugs = json.loads((folder / "topics" / "categories.json").read_text())
    profile = TopicConfig(
        subjects=tuple(CategorySpec(slug, slug.rpartition(".")[2].replace("_", " ")) for slug in slugs),
        encoder=given.encoder,
    )
    labelled = [
        (replace(document, text=" ".join(document.text.split()[:WORDS])), subjects[0])
        for document, subjects in articles(folder)
        if len(subjects) == 1 and subjects[0] in slugs
    ]
    teacher = DatasetBuilder(profile)
    finds = {document.title: teacher.find(document.title, document.text) for document, _ in labelled}
    print(f"From names only: {accuracy(profile, labelled, finds, 0, 0)[0]:.3f}")
    shares, times = zip(*(accuracy(profile, labelled, finds, EXAMPLES, seed) for seed in SEEDS), strict=True)
    print("From examples, by seed:", *(f"{share:.3f}" for share in shares))
    print(f"Mean accuracy {mean(shares):.3f}; {mean(times):.1f} ms of CPU to assess a document")


if __name__ == "__main__":
    main()
