"""Finds the words that mark what people approved.

Approvals are compared mainly with everyday language. Rejections count for little: they passed the gate, so they share
most of the topic's words, and their links often lead to what is wanted.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from crawler.judging.assessment import Arrays
from crawler.judging.learned.bag_file import AnyBag
from crawler.judging.learned.dataset import LANGUAGE_CHARS, TrainingExample
from crawler.judging.learned.features import Features, Floats, features_of
from crawler.judging.learned.vocabulary import count_documents
from crawler.judging.word_frequency import RAREST, language_of, shares_in

MAX_FEATURES = 30_000  # the most telling
ORDINARY_PER_APPROVAL = 4  # imagined documents in everyday language, against which the approvals are counted
ORDINARY_AT_LEAST = 20
WORDS_PER_FEATURE = 2  # of running text, for each feature in a document's bag
REJECTION_WEIGHT = 0.5
DOUBT_DOCUMENTS = 3  # a word that so few hold gets half of its weight
FULL_WEIGHT = 1.6  # in log odds, for each of a word's features


def train_words(lessons: Sequence[TrainingExample]) -> Arrays:
    """There must be at least one approval. A feature's weight is how far it raises the approvals' share."""
    approved = [lesson.bag for lesson in lessons if lesson.on_topic]
    rejected = [lesson.bag for lesson in lessons if not lesson.on_topic]
    common, shares = _everyday(
        language_of(" ".join([one.opening[:LANGUAGE_CHARS] for one in lessons if one.on_topic][:10]))
    )
    features = np.union1d(common, count_documents([*approved, *rejected])[0])

    in_text = np.full(len(features), RAREST)
    in_text[np.searchsorted(features, common)] = shares
    ordinary = ORDINARY_PER_APPROVAL * len(approved) + ORDINARY_AT_LEAST
    in_ordinary = ordinary * -np.expm1(-in_text * WORDS_PER_FEATURE * np.mean([len(bag.features) for bag in approved]))
    in_approved = _holders(features, approved)
    holders = in_approved + in_ordinary + REJECTION_WEIGHT * _holders(features, rejected)

    usual = len(approved) / (len(approved) + ordinary + REJECTION_WEIGHT * len(rejected))
    weights = FULL_WEIGHT * (in_approved - usual * holders) / (holders + DOUBT_DOCUMENTS)
    kept = np.argsort(-np.abs(weights), kind="stable")[:MAX_FEATURES]
    return {"features": features[kept], "weights": weights[kept].astype(np.float32)}


def _holders(features: Features, bags: Sequence[AnyBag]) -> Floats:
    """How many of the bags hold each feature."""
    found, counts = count_documents(bags)
    return np.bincount(np.searchsorted(features, found), counts, len(features)).astype(float)


@cache
def _everyday(language: str) -> tuple[Features, Floats]:
    """The features of a language's common words, and the share of running text that has each."""
    shares: dict[int, float] = {}
    for word, share in shares_in(language).items():
        for feature in features_of(word):
            shares[feature] = shares.get(feature, 0) + share
    return np.array(list(shares), np.uint32), np.array(list(shares.values()))
