"""What the benchmarks of the models share: the frozen web's articles, and training a judge as the product does."""

import argparse
import json
import lzma
import tomllib
from dataclasses import replace
from pathlib import Path

from canon.keywords import Role, Term
from crawler.judging.assessment import TopicConfig
from crawler.judging.registry import judge_for
from crawler.judging.training import train_models
from crawler.reading.document import Document


def data_folder(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path)
    return parser.parse_args().folder


def articles(folder):
    """Each article as a document, with its subjects."""
    with lzma.open(folder / "articles.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [
            (Document("", "text", row["name"].replace("_", " "), "\n".join(row["paragraphs"])), row["subjects"])
            for row in map(json.loads, lines)
        ]


def topics(folder):
    """Each topic's name, its profile, and the subjects that count as on topic."""
    for name, subjects in json.loads((folder / "topics" / "gold.json").read_text()).items():
        keywords = tomllib.loads((folder / "topics" / f"{name}.toml").read_text())["keywords"]
        terms = tuple(Term(text, Role(role)) for role, texts in keywords.items() for text in texts)
        yield name, TopicConfig(terms=terms), set(subjects)


def retrained(profile, lessons):
    """The profile with new models, where they test no worse than its own."""
    models = {name: new.arrays for name, new in train_models(lessons, profile).items() if not new.is_worse}
    return replace(profile, models={**profile.models, **models})


def trained_judge(profile, lessons):
    return judge_for(retrained(profile, lessons))
