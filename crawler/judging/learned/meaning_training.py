"""Refines the meaning of the topic and of its categories on its pages, whether or not anybody has decided on them."""

from collections.abc import Sequence

import numpy as np

from canon.encoder import Encoder, unit
from canon.keywords import Role
from crawler.judging.assessment import Arrays, TopicConfig
from crawler.judging.learned.dataset import Trained, TrainingExample, UndecidedFind
from crawler.judging.learned.features import Floats
from crawler.judging.learned.meaning import KEYWORD_LIKENESS, category_chances, closeness, name_vectors

DOUBT_PAGES = 10  # so few pages show half of their average
ROUNDS = 3
NAME_WEIGHT = 0.4  # beside the average of the pages that are filed under it
CATEGORY_DOUBT_PAGES = 3
MIN_PAGES_TO_RANK = 10
KEYWORD_EMPHASIS = 4  # a power, so that only the pages richest in keywords stand for the topic
MIN_SPREAD = 0.05  # so that slight differences among pages that are all alike stay slight
MIN_APPROVALS = 5
MAX_APPROVALS = 1000
USUAL_SHARE = 0.25  # of the approvals, that are less close to the others than a near miss must be


def train_meaning(
    lessons: Sequence[TrainingExample], finds: Sequence[UndecidedFind], encoder: Encoder, profile: TopicConfig
) -> Trained:
    """There must be at least one lesson or find, and all must have vectors."""
    pages: list[TrainingExample | UndecidedFind] = [*lessons, *finds]
    vectors = np.array([page.vector for page in pages])
    mean = vectors.sum(axis=0) / (len(pages) + DOUBT_PAGES)
    arrays = {"encoder": np.array(encoder.name), "mean": mean}
    if profile.subjects:
        names, described = name_vectors(encoder, profile.subjects), np.array([page.described for page in pages])
        arrays["slugs"] = np.array([subject.slug for subject in profile.subjects])
        arrays["centres"] = _centres(names, unit(vectors - mean), described)
    keywords = [term.text for role in (Role.CORE, Role.SUBJECT) for term in profile.terms if term.role == role]
    if (keywords or profile.description) and len(pages) >= MIN_PAGES_TO_RANK:
        asked = encoder.page(profile.description, ", ".join(keywords))
        arrays["topic"] = _direction(asked, vectors, np.array([page.keyword_relevance for page in pages]))
    arrays |= _approvals(np.array([lesson.vector for lesson in lessons if lesson.on_topic]))
    return Trained(arrays, {"pages": len(pages)}, is_worse=False)


def _centres(names: Floats, vectors: Floats, described: Floats) -> Floats:
    """Soft k-means, in which each centre stays tied to its category's name."""
    centres = names
    for _ in range(ROUNDS):
        filed = category_chances(vectors @ centres.T + KEYWORD_LIKENESS * described)
        centres = unit(NAME_WEIGHT * names + filed.T @ vectors / (filed.sum(axis=0)[:, None] + CATEGORY_DOUBT_PAGES))
    return centres


def _direction(asked: Floats, vectors: Floats, keyword_relevance: Floats) -> Floats:
    """Towards the curator's words and the pages richest in them. One standard deviation along it is 1 in log-odds."""
    weights = keyword_relevance**KEYWORD_EMPHASIS
    direction = asked + unit(weights @ (vectors - vectors.mean(axis=0)) / (weights.sum() or 1))
    return np.asarray(direction / max((vectors @ direction).std(), MIN_SPREAD))


def _approvals(vectors: Floats) -> Arrays:
    if len(vectors) < MIN_APPROVALS:
        return {}
    vectors = vectors[-MAX_APPROVALS:]
    likenesses = vectors @ vectors.T
    np.fill_diagonal(likenesses, -1)
    return {"approved": vectors, "usual_closeness": np.array(np.quantile(closeness(likenesses), USUAL_SHARE))}
