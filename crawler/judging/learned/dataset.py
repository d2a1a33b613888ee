"""What the models learn from, and what comes of a training."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from canon.kinds import KINDS
from canon.urls import text_key
from crawler.judging.assessment import Arrays, TopicConfig
from crawler.judging.descriptions import Descriptions
from crawler.judging.gate import Gate
from crawler.judging.learned.bag_file import AnyBag
from crawler.judging.learned.features import MAX_TEXT_CHARS, DocumentWords, Floats
from crawler.judging.learned.meaning import PageMeaning

FOLDS = 5
FOLDS_OF_MANY = 3  # as good a test once there are many lessons, in half the time
MANY_LESSONS = 1_500
OPENING_CHARS = 1_500  # for a kind of topic that trains a model of its own
LANGUAGE_CHARS = 500  # for any other, which needs the opening only to tell its language
VECTOR_SCALE = 0.5  # the length of a page's vector, where all its words together have 1

Mask = npt.NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class TrainingExample:
    """A document that a person judged. It holds little text, so that thousands fit in memory."""

    key: int  # changes with the text or the verdict
    on_topic: bool
    category: str  # a slug, or empty
    bag: AnyBag
    keyword_relevance: float
    described: Floats  # how well it fits each category's description
    opening: str  # its title and first words
    vector: Floats | None = None  # with a sentence model
    meaning: PageMeaning | None = None  # what training makes of that vector
    is_sampled: bool = True  # it was once among the finds, so it tells how many of those are good


@dataclass(frozen=True, slots=True)
class UndecidedFind:
    """What the sentence model can learn from a page that has no verdict."""

    keyword_relevance: float
    described: Floats
    vector: Floats | None


class DatasetBuilder:
    """Turns judged documents into lessons for one topic."""

    def __init__(self, profile: TopicConfig) -> None:
        self._gate = Gate(profile)
        self._encoder = profile.encoder
        self._descriptions = Descriptions(profile.subjects)
        self._opening_chars = OPENING_CHARS if KINDS[profile.kind].trainer else LANGUAGE_CHARS

    def find(self, title: str, text: str) -> UndecidedFind:
        vector = self._encoder.page(title, text) if self._encoder else None
        return UndecidedFind(self._gate.find(title, text).relevance, self._descriptions.shares(title, text), vector)

    def lesson(self, title: str, text: str, on_topic: bool, category: str = "") -> TrainingExample:
        category = category if on_topic else ""
        key = text_key(f"{on_topic} {category} {title} {text[:MAX_TEXT_CHARS]}")
        bag = DocumentWords(title, text).bag
        opening = f"{title} {text[: self._opening_chars]}"
        page = self.find(title, text)
        return TrainingExample(
            key, on_topic, category, bag, page.keyword_relevance, page.described, opening, page.vector
        )


@dataclass(frozen=True)
class Trained:
    arrays: Arrays
    report: dict[str, Any]  # how it tested, as JSON
    is_worse: bool  # than the profile's model of the same name, which should then be kept


def meaning_columns(lessons: Sequence[TrainingExample]) -> Floats:
    """A row for each lesson, to stand beside its words. Without a sentence model the rows are empty."""
    return VECTOR_SCALE * np.array([one.meaning.vector if one.meaning else () for one in lessons], np.float32)


def setting_key(setting: object, profile: TopicConfig) -> int:
    """Models are compared only if this is the same for both."""
    return text_key(repr(setting) + (profile.encoder.name if profile.encoder else ""))


def folds(labels: npt.NDArray[Any], lessons: Sequence[TrainingExample]) -> Iterator[Mask]:
    """Which lessons to hold out in each round. Each label is spread evenly, however few lessons it has."""
    count = FOLDS if len(lessons) < MANY_LESSONS else FOLDS_OF_MANY
    turns = np.empty(len(lessons), int)
    turns[np.lexsort((np.array([lesson.key for lesson in lessons]), labels))] = np.arange(len(lessons)) % count
    return (turns == turn for turn in range(min(count, len(lessons))))


def balancing_weights(labels: npt.NDArray[Any]) -> Floats:
    """Weights that give every label the same total, so that the small are not swallowed by the large."""
    _, which, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return np.asarray(len(labels) / len(sizes) / sizes[which])
