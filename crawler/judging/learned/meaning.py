"""What the sentence model says of a page: how like the topic it is, each category, and the approved pages.

Only the last needs decisions. The rest starts from the curator's words, and is refined on the finds themselves.
"""

from dataclasses import dataclass

import numpy as np

from canon.encoder import Encoder, unit
from crawler.judging.assessment import Arrays, CategorySpec, TopicConfig
from crawler.judging.learned.features import Floats, logistic

NAME = "meaning"
SHARPNESS = 30.0  # turns likenesses to the categories into log-odds
KEYWORD_LIKENESS = 0.15  # what a sure match of a category's own words adds to the likeness
MIN_SHARE = 1e-4  # keeps the keywords' log-odds finite
NEIGHBOURS = 3  # of the approved pages, that a page is compared with


@dataclass(frozen=True, slots=True)
class PageMeaning:
    vector: Floats  # how it differs from the topic's average page, with a length of one
    relevance: float  # 0 to 1, from its keywords and its likeness to the topic
    likeness: Floats  # to each category

    @property
    def chances(self) -> Floats:
        return category_chances(self.likeness)


class MeaningModel:
    """It answers for the categories as they are now: one that is newer than the model goes by its name."""

    def __init__(self, encoder: Encoder, profile: TopicConfig) -> None:
        arrays = profile.models.get(NAME, {})
        self.is_trained = str(arrays.get("encoder")) == encoder.name
        self._arrays: Arrays = arrays if self.is_trained else {}
        refined = dict(zip(self._arrays.get("slugs", ()), self._arrays.get("centres", ()), strict=True))
        named = zip(profile.subjects, name_vectors(encoder, profile.subjects), strict=True)
        self._centres = [refined.get(subject.slug, vector) for subject, vector in named]

    def read(self, vector: Floats, keyword_relevance: float, described: Floats) -> PageMeaning:
        """`described` is how well the page's words fit each category."""
        centred = unit(vector - self._arrays.get("mean", 0))
        likeness = np.array([centre @ centred for centre in self._centres]) + KEYWORD_LIKENESS * described
        if "topic" not in self._arrays:
            return PageMeaning(centred, keyword_relevance, likeness)
        share = np.clip(keyword_relevance, MIN_SHARE, 1 - MIN_SHARE)
        odds = np.log(share / (1 - share)) + (vector - self._arrays["mean"]) @ self._arrays["topic"]
        return PageMeaning(centred, float(logistic(odds)), likeness)

    @property
    def knows_approvals(self) -> bool:
        return "approved" in self._arrays

    def is_like_approvals(self, vector: Floats) -> bool:
        """Whether it is as close to them as they usually are to one another."""
        return bool(closeness(self._arrays["approved"] @ vector) >= self._arrays["usual_closeness"])


def name_vectors(encoder: Encoder, subjects: tuple[CategorySpec, ...]) -> Floats:
    """A row for each category, for what sets its name, description and keywords apart from the others'."""
    rows = np.array([encoder.page(each.name, f"{each.description} {', '.join(each.keywords)}") for each in subjects])
    return unit(rows - rows.mean(axis=0)) if subjects else rows


def category_chances(likeness: Floats) -> Floats:
    odds = np.exp(SHARPNESS * (likeness - likeness.max(axis=-1, keepdims=True, initial=-1)))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def closeness(likenesses: Floats) -> Floats:
    return np.asarray(np.sort(likenesses)[..., -NEIGHBOURS:].mean(axis=-1))
