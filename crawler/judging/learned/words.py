"""The words that mark what people approved. A link that uses them is tried sooner, though they are not keywords."""

from functools import lru_cache

from crawler.judging.assessment import Arrays
from crawler.judging.learned.features import features_of

NAME = "words"
CACHED_WORDS = 10_000


class ApprovedWords:
    def __init__(self, arrays: Arrays | None = None) -> None:
        self._weights: dict[int, float] = {}
        if arrays is not None:
            self._weights = dict(zip(arrays["features"].tolist(), arrays["weights"].tolist(), strict=True))
        self.weight = lru_cache(CACHED_WORDS)(self._weight)

    def _weight(self, word: str) -> float:
        """In log odds, for a word in lower case."""
        return sum([self._weights.get(feature, 0) for feature in features_of(word)]) if self._weights else 0
