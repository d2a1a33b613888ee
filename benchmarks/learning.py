"""What the benchmarks of the models share: the frozen web's articles, and training a judge as the product does."""

import argparse
import json
import lzma
import tomllib
from dataclasses import replace
from pathlib import Path

from canon.encoder import OnnxEncoder
from canon.keywords import Role, Term
from crawler.judging.assessment import TopicConfig
from crawler.judging.learned import meaning, relevance
from crawler.judging.learned.dataset import DatasetBuilder
from crawler.judging.registry import judge_for
from crawler.judging.training import train_models, with_meaning
from crawler.reading.document import Document


def data_folder(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path)
    return parser.parse_args().folder


class CachingEncoder(OnnxEncoder):
    """Keeps every page's vector, and in a file if one is named, so that a data set is read only once."""

    def __init__(self, folder, path):
        super().__init__("/".join(folder.parts[-2:]), folder)
        self._path = path
        lines = path.read_text().splitlines() if path and path.exists() else ()
        self._all = {int(key): bytes.fromhex(vector) for key, vector in map(str.split, lines)}

    def packed_page(self, title, text):
        if (key := self.page_key(title, text)) not in self._all:
            self._all[key] = super().packed_page(title, text)
            if self._path:
                with self._path.open("a") as file:
                    print(key, self._all[key].hex(), file=file)
        return self._all[key]


def options(description):
    """The command's arguments, with an `encoder` that is None unless a model was named."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", type=Path, help="a folder with a copy of a sentence model")
    parser.add_argument("--vectors", type=Path, help="a file in which to keep vectors from one run to the next")
    parser.add_argument("--topics", type=Path, help="another folder of topic files, with its gold.json")
    parser.add_argument("--only", default="", metavar="WORD", help="run the topics or reviews named so")
    given = parser.parse_args()
    given.encoder = CachingEncoder(given.model, given.vectors) if given.model else None
    return given


def articles(folder):
    """Each article as a document, with its subjects."""
    with lzma.open(folder / "articles.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [
            (Document("", "text", row["name"].replace("_", " "), "\n".join(row["paragraphs"])), row["subjects"])
            for row in map(json.loads, lines)
        ]


def topics(folder, other_topics=None):
    """Each topic's name, its profile, and the subjects that count as on topic."""
    files = other_topics or folder / "topics"
    for name, subjects in json.loads((files / "gold.json").read_text()).items():
        topic = tomllib.loads((files / f"{name}.toml").read_text())
        keywords, description = topic["keywords"], f"{topic['name']}. {topic.get('description', '')}"
        terms = tuple(Term(text, Role(role)) for role, texts in keywords.items() for text in texts)
        yield name, TopicConfig(terms=terms, description=description), set(subjects)


def queues(given):
    """Each topic's name and profile, and the articles that pass its gate, as lessons."""
    everything = articles(given.folder)
    for name, plain, wanted in topics(given.folder, given.topics):
        if given.only in name:
            judge, profile = judge_for(plain), replace(plain, encoder=given.encoder)
            passed = [
                (page, bool(wanted & set(subjects))) for page, subjects in everything if judge.glance(page).passes
            ]
            teacher = DatasetBuilder(profile)
            yield name, profile, [teacher.lesson(page.title, page.text, good) for page, good in passed]


def scored(profile, lessons):
    """Their scores, and the score below which they are set aside. It spares a judge's reading of each text again."""
    if profile.encoder:
        model = meaning.MeaningModel(profile.encoder, profile)
        lessons = [with_meaning(lesson, model) for lesson in lessons]
    if relevance.NAME not in profile.models:
        return [one.meaning.relevance if one.meaning else one.keyword_relevance for one in lessons], 0
    model = relevance.RelevanceModel(profile.models[relevance.NAME])
    return [model.chance(one.bag, one.keyword_relevance, one.meaning) for one in lessons], model.aside_below


def retrained(profile, lessons, finds=()):
    """The profile with new models, where they test no worse than its own."""
    models = {name: new.arrays for name, new in train_models(lessons, profile, finds).items() if not new.is_worse}
    return replace(profile, models={**profile.models, **models})


def trained_judge(profile, lessons, finds=()):
    return judge_for(retrained(profile, lessons, finds))
