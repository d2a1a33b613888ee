"""How often the primary category is right after 308 examples: python -m benchmarks.categories FROZEN_WEB_FOLDER

The categories have names, and no keywords or descriptions.
"""

import json
import random
import time
from dataclasses import replace
from statistics import mean

from benchmarks.learning import articles, data_folder, trained_judge
from crawler.judging.assessment import CategorySpec, TopicConfig
from crawler.judging.learned.dataset import DatasetBuilder

EXAMPLES = 308
WORDS = 600
SEEDS = range(5)


def accuracy(profile, labelled, seed):
    shuffled = list(labelled)
    random.Random(seed).shuffle(shuffled)
    teacher = DatasetBuilder(profile)
    lessons = [teacher.lesson(document.title, document.text, True, slug) for document, slug in shuffled[:EXAMPLES]]
    judge = trained_judge(profile, lessons)
    started = time.process_time()
    right = [judge.assess(document).categories[0] == slug for document, slug in shuffled[EXAMPLES:]]
    return mean(right), 1000 * (time.process_time() - started) / len(right)


def main():
    folder = data_folder(__doc__)
    slugs = json.loads((folder / "topics" / "categories.json").read_text())
    profile = TopicConfig(
        subjects=tuple(CategorySpec(slug, slug.rpartition(".")[2].replace("_", " ")) for slug in slugs)
    )
    labelled = [
        (replace(document, text=" ".join(document.text.split()[:WORDS])), subjects[0])
        for document, subjects in articles(folder)
        if len(subjects) == 1 and subjects[0] in slugs
    ]
    shares, times = zip(*(accuracy(profile, labelled, seed) for seed in SEEDS), strict=True)
    print("Accuracy by seed:", *(f"{share:.3f}" for share in shares))
    print(f"Mean accuracy {mean(shares):.3f}; {mean(times):.1f} ms of CPU to assess a document")


if __name__ == "__main__":
    main()
