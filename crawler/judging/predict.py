"""What a topic's models make of a text, whether or not it passes the gate."""

from dataclasses import dataclass

import numpy as np

from crawler.judging.assessment import AsideCause, TopicConfig
from crawler.judging.descriptions import Descriptions
from crawler.judging.learned import category, relevance
from crawler.judging.learned.features import DocumentWords, Floats
from crawler.judging.learned.meaning import NAME as MEANING
from crawler.judging.learned.meaning import MeaningModel, PageMeaning

MIN_SECONDARY_CHANCE = 0.15
MIN_SECONDARY_RATIO = 0.3  # to the primary category's chance
MAX_OTHER_SCORE = 0.5  # "other" does not set aside what is likely to be approved


@dataclass(frozen=True, slots=True)
class Prediction:
    score: float
    categories: tuple[str, ...]
    weighty_terms: tuple[str, ...] = ()
    aside_cause: AsideCause | None = None
    objection: str = ""  # why it is set aside


class Models:
    """With nothing trained, the score comes from the keywords and the categories from their descriptions."""

    def __init__(self, profile: TopicConfig) -> None:
        self._profile = profile
        self._descriptions = Descriptions(profile.subjects)
        self._meaning = MeaningModel(profile.encoder, profile) if profile.encoder else None
        arrays = profile.models.get(relevance.NAME)
        self._relevance = relevance.RelevanceModel(arrays) if arrays else None
        arrays = profile.models.get(category.NAME)
        self._subject = category.CategoryClassifier(arrays, profile.subjects) if arrays and profile.subjects else None

    def opinion(self, title: str, text: str, keyword_relevance: float) -> Prediction:
        described: Floats = self._descriptions.shares(title, text)
        meaning = self._read(title, text, keyword_relevance, described)
        if meaning:
            keyword_relevance, described = meaning.relevance, meaning.chances
        if not (self._relevance or self._subject):
            return Prediction(keyword_relevance, self._categories(described))
        if not (self._meaning and self._meaning.is_trained):
            meaning = None  # they were trained with no sentence model, or with another
        wording = DocumentWords(title, text)
        chances = self._subject.chances(wording.bag, described, meaning) if self._subject else np.append(described, 0)
        categories = self._categories(chances[:-1])
        if not self._relevance:
            return Prediction(keyword_relevance, categories)
        score = self._relevance.chance(wording.bag, keyword_relevance, meaning)
        is_as_tested = bool(meaning) == (MEANING in self._profile.models)
        cause, objection = self._objection(score, chances, self._relevance.aside_below) if is_as_tested else (None, "")
        terms = self._relevance.weighty_terms(wording, against=bool(cause))
        return Prediction(score, categories, terms, cause, objection)

    def is_like_approvals(self, title: str, text: str) -> bool:
        """It costs nothing until there is a sentence model, and approvals to compare with."""
        encoder, model = self._profile.encoder, self._meaning
        return bool(encoder and model and model.knows_approvals and model.is_like_approvals(encoder.page(title, text)))

    def _read(self, title: str, text: str, keyword_relevance: float, described: Floats) -> PageMeaning | None:
        encoder, model = self._profile.encoder, self._meaning
        return model.read(encoder.page(title, text), keyword_relevance, described) if encoder and model else None

    def _objection(self, score: float, chances: Floats, aside_below: float) -> tuple[AsideCause | None, str]:
        if not self._profile.learned_aside:
            return None, ""
        if score < aside_below:
            return AsideCause.UNLIKELY, "It is much more like what was rejected than what was approved."
        is_other = chances.argmax() == len(chances) - 1
        if is_other and self._subject and self._subject.may_set_aside and score < MAX_OTHER_SCORE:
            return AsideCause.OTHER_SUBJECT, "It is more like what was rejected than like any category."
        return None, ""

    def _categories(self, chances: Floats) -> tuple[str, ...]:
        """Where nothing tells the categories apart, the topic's first one is the guess."""
        best = np.argsort(-chances, kind="stable")[:2]
        if len(best) == 2 and chances[best[1]] < max(MIN_SECONDARY_CHANCE, MIN_SECONDARY_RATIO * chances[best[0]]):
            best = best[:1]
        return tuple(self._profile.subjects[index].slug for index in best)
