"""How much reading the review order saves (WSS@95): python -m benchmarks.screening SCREENING_FOLDER

The topic has no keywords. Review starts from one included and one excluded record, and retrains every 10 decisions.
"""

import gzip
import json
import math
import random
from statistics import mean

from benchmarks.learning import data_folder, retrained
from crawler.judging.assessment import Profile
from crawler.judging.learned import relevance
from crawler.judging.learned.lessons import Teacher

BATCH = 10
RECALL = 0.95
SEEDS = range(3)


def work_saved(lessons, seed):
    chance = random.Random(seed)
    sides = ([at for at, lesson in enumerate(lessons) if lesson.on_topic == side] for side in (True, False))
    read = [chance.choice(side) for side in sides]
    wanted = math.ceil(RECALL * sum(lesson.on_topic for lesson in lessons)) - 1
    profile = Profile()
    while wanted:
        profile = retrained(profile, [lessons[at] for at in read])
        model = relevance.RelevanceModel(profile.models[relevance.NAME])
        unread = sorted(set(range(len(lessons))) - set(read))
        unread.sort(key=lambda at: -model.chance(lessons[at].bag, lessons[at].keyword_relevance))
        for at in unread[:BATCH]:
            if wanted:
                read.append(at)
                wanted -= lessons[at].on_topic
    return RECALL - len(read) / len(lessons)


def main():
    teacher = Teacher(Profile())
    means = []
    for path in sorted(data_folder(__doc__).glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            rows = list(map(json.loads, lines))
        lessons = [teacher.lesson(row["title"] or "", row["abstract"] or "", row["included"]) for row in rows]
        saved = [work_saved(lessons, seed) for seed in SEEDS]
        means.append(mean(saved))
        print(f"{path.name.removesuffix('.jsonl.gz'):24} {means[-1]:.3f}  by seed:", *(f"{one:.3f}" for one in saved))
    print(f"Mean WSS@95 {mean(means):.3f}")


if __name__ == "__main__":
    main()
