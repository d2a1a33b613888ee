"""The shipped urban wood topic's precision and recall, untrained: python -m benchmarks.urban_wood DATA_FOLDER

The folder holds gold.jsonl, whose rows have `title`, `text`, `relevant` and `borderline`. A text counts as found when
the judge would put it in the review queue.
"""

import argparse
import json
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from statistics import median

from benchmarks import scratch
from crawler.judging.assessment import Verdict
from crawler.judging.registry import judge_for
from crawler.reading.document import Document


def shipped_profile():
    scratch.install()
    from crawler.pipeline.profiles import profile_of
    from crawler.topic_file import import_topic

    topic, _notes = import_topic(files("knowledgebase") / "topics" / "urban-wood.toml")
    return profile_of(topic)


def report(label, profile, rows):
    judge = judge_for(profile)
    found = [row for row in rows if judge.assess(document_of(row)).verdict is Verdict.QUEUE]
    right = sum(row["relevant"] for row in found)
    relevant = sum(row["relevant"] for row in rows)
    print(f"{label}: precision {share(right, len(found))}, recall {share(right, relevant)}")


def document_of(row):
    return Document(url="", format="text", title=row["title"], text=row["text"])


def share(part, whole):
    return f"{part / whole:.2f} ({part} of {whole})" if whole else "undefined"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    with (parser.parse_args().folder / "gold.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    profile = shipped_profile()
    print(f"{len(rows)} texts, with a median of {median(len(row['text'].split()) for row in rows):.0f} words")
    report("As shipped", profile, rows)
    report("Without the borderline texts", profile, [row for row in rows if not row["borderline"]])
    report("With one core keyword enough", replace(profile, min_further=0), rows)


if __name__ == "__main__":
    main()
