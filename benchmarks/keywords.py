"""RAKE's precision, recall and F1 against indexers' keywords: python -m benchmarks.keywords DATA_FOLDER

The folder holds gold.jsonl, whose rows have `text` and `keywords`. As in RAKE's paper, a text's answer is its best
phrases, a third as many as it has content words. A phrase is right if it is the same keyword to the matcher.
"""

import json

from benchmarks.learning import data_folder
from canon.keywords import fold
from crawler.judging.phrases import key_phrases
from crawler.judging.word_frequency import WordFrequencies


def main():
    right = answered = wanted = 0
    for line in (data_folder(__doc__) / "gold.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        phrases = list(dict.fromkeys(map(fold, key_phrases(row["text"], WordFrequencies(row["text"])))))
        answer = set(phrases[: len(set(" ".join(phrases).split())) // 3])
        gold = set(map(fold, row["keywords"]))
        right, answered, wanted = right + len(answer & gold), answered + len(answer), wanted + len(gold)
    print(f"Precision {right / answered:.3f}, recall {right / wanted:.3f}, F1 {2 * right / (answered + wanted):.3f}")


if __name__ == "__main__":
    main()
