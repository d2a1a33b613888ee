"""The words that mark what people approved. A link that uses them is tried sooner, though they are not keywords."""

from crawler.judging.assessment import Arrays
from crawler.judging.learned.bags import features_of

NAME = "words"


class ApprovedWords:
    def __init__(self, arrays: Arrays | None = None) -> None:
        self._weights: dict[int, float] = {}
        if arrays is not None:
            self._weights = dict(zip(arrays["features"].tolist(), arrays["weights"].tolist(), strict=True))

    def weight(self, word: str) -> float:
        """In log odds, for a word in lower case."""
        return sum([self._weights.get(feature, 0) for feature in features_of(word)]) if self._weights else 0
