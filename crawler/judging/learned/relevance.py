"""The relevance model: how likely a moderator is to approve a document."""

from typing import TypeVar

from crawler.judging.assessment import Arrays
from crawler.judging.learned.bag_file import AnyBag
from crawler.judging.learned.features import DocumentWords, Floats, logistic
from crawler.judging.learned.meaning import PageMeaning
from crawler.judging.learned.vocabulary import Vocabulary

NAME = "relevance"
THIN_FEATURES = 15  # a text with this few features says half as much as a whole one

Number = TypeVar("Number", float, Floats)


def tempered(margin: Number, features: Number) -> Number:
    """Draw a thin text's margin towards doubt. A bare title is no proof of being off topic."""
    return margin * features / (features + THIN_FEATURES)


class RelevanceModel:
    def __init__(self, arrays: Arrays) -> None:
        self._vocabulary = Vocabulary.load(arrays)
        self._weights = arrays["weights"]
        self._keyword_weight = float(arrays["keyword_weight"])
        self._vector_weights = arrays.get("vector_weights")
        self._intercept = float(arrays["intercept"])
        self._slope, self._offset = map(float, arrays["calibration"])
        self.aside_below = float(arrays["aside_below"])  # a chance; 0 until the model can be trusted

    def margin(self, bag: AnyBag, keyword_relevance: float, meaning: PageMeaning | None = None) -> float:
        """Above zero for what is more like the approvals than the rejections."""
        margin = float(self._vocabulary.vector(bag).effects(self._weights).sum()) + self._intercept
        if meaning and self._vector_weights is not None:
            margin += float(meaning.vector @ self._vector_weights)
        margin += self._keyword_weight * (meaning.relevance if meaning else keyword_relevance)
        return tempered(margin, float(len(bag.features)))

    def chance(self, bag: AnyBag, keyword_relevance: float, meaning: PageMeaning | None = None) -> float:
        return float(logistic(self._slope * self.margin(bag, keyword_relevance, meaning) + self._offset))

    def weighty_terms(self, wording: DocumentWords, *, against: bool = False) -> tuple[str, ...]:
        effects = self._vocabulary.vector(wording.bag).effects(self._weights)
        return wording.weightiest(-effects if against else effects)
