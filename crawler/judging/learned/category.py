"""The category model: a chance for each category, and one for "other", which is learned from rejections."""

from collections.abc import Sequence

import numpy as np

from crawler.judging.assessment import Arrays, CategorySpec
from crawler.judging.learned.bag_file import AnyBag
from crawler.judging.learned.features import Floats
from crawler.judging.learned.meaning import PageMeaning
from crawler.judging.learned.vocabulary import Vocabulary

NAME = "subject"
SHARPNESS = 10.0  # turns the regression's scores, which run from about 0 to 1, into log-odds
HALF_TRUST_LESSONS = 1.5  # with this many examples, a category's description and its examples have an equal say
LIKENESS_WEIGHT = 0.3  # of a page's likeness to a category, beside the regression's score


def blend(scores: Floats, described: Floats, examples: Floats, meaning: PageMeaning | None = None) -> Floats:
    """Chances, with "other" last. Each category moves from its description to the model as its examples come."""
    if meaning:
        # "Other" gains as much as the likeliest category, since even a page that is off topic is likest to one.
        scores = scores + LIKENESS_WEIGHT * np.append(meaning.likeness, meaning.likeness.max())
        described = meaning.chances
    odds = np.exp(SHARPNESS * (scores - scores.max()))
    trust = 1 - 0.5 ** (examples / HALF_TRUST_LESSONS)
    chances = trust * odds / odds.sum() + (1 - trust) * np.append(described, 0)
    return np.asarray(chances / (chances.sum() or 1))


class CategoryClassifier:
    """It answers for the categories as they are now: one that is newer than the model goes by its description."""

    def __init__(self, arrays: Arrays, subjects: Sequence[CategorySpec]) -> None:
        self._vocabulary = Vocabulary.load(arrays)
        trained = {slug: column for column, slug in enumerate(arrays["slugs"].tolist())}
        columns = [*(trained.get(subject.slug, 0) for subject in subjects), len(trained)]
        known = np.array([*(subject.slug in trained for subject in subjects), True])
        self._weights = arrays["weights"][:, columns] * known
        self._vector_weights = arrays["vector_weights"][:, columns] * known if "vector_weights" in arrays else None
        self._intercepts = arrays["intercepts"][columns] * known
        self._examples = arrays["examples"][columns] * known
        # What belongs in a new category is unlike all that the model knows, and would be taken for "other".
        self.may_set_aside = bool(arrays["may_set_aside"] and known.all())

    def chances(self, bag: AnyBag, described: Floats, meaning: PageMeaning | None = None) -> Floats:
        vector = self._vocabulary.vector(bag)
        scores = vector.values @ self._weights[vector.columns] + self._intercepts
        if meaning and self._vector_weights is not None:
            scores += meaning.vector @ self._vector_weights
        return blend(scores, described, self._examples, meaning)
