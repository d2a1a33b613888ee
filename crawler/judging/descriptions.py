"""Which categories a text fits, going only by what the curator wrote about them."""

import math
from collections.abc import Sequence

import numpy as np
import numpy.typing as npt

from canon.keywords import Matcher, Term, fold
from canon.normalise import spaced
from crawler.judging.assessment import CategorySpec
from crawler.judging.wordlists import word_list

MAX_TEXT_CHARS = 10_000
TITLE_EVIDENCE = 4.0  # as much as 50 mentions in the text
KEYWORD_WEIGHT = 1.0
PHRASE_WEIGHT = 1.5  # several words together are seldom there by chance
NAME_WORD_WEIGHT = 0.6
DESCRIPTION_WORD_WEIGHT = 0.2
DOUBT = 2.0  # evidence that is left to no category, so that one stray word does not make a sure answer


class Descriptions:
    def __init__(self, subjects: Sequence[CategorySpec]) -> None:
        self._size = len(subjects)
        terms: dict[str, Term] = {}
        self._weights: dict[Term, npt.NDArray[np.float64]] = {}
        for index, subject in enumerate(subjects):
            for phrase, weight in _clues(subject):
                term = terms.setdefault(fold(phrase), Term(phrase))
                weights = self._weights.setdefault(term, np.zeros(self._size))
                weights[index] = max(weights[index], weight)
        for weights in self._weights.values():
            weights *= weights / weights.sum()  # a clue that several categories share tells less about each
        self._matcher = Matcher(self._weights)

    def shares(self, title: str, text: str) -> npt.NDArray[np.float64]:
        """A chance for each category. They add up to less than 1, and to 0 where nothing fits."""
        evidence = np.zeros(self._size)
        if self._size:
            for term, count in self._matcher.count(text[:MAX_TEXT_CHARS]).items():
                evidence += math.log1p(count) * self._weights[term]
            for term in self._matcher.count(title):
                evidence += TITLE_EVIDENCE * self._weights[term]
        return np.asarray(evidence**2 / ((evidence**2).sum() + DOUBT))


def _clues(subject: CategorySpec) -> list[tuple[str, float]]:
    phrases = (subject.name, *subject.keywords)
    clues = [(phrase, PHRASE_WEIGHT if " " in fold(phrase) else KEYWORD_WEIGHT) for phrase in phrases]
    for text, weight in ((subject.name, NAME_WORD_WEIGHT), (subject.description, DESCRIPTION_WORD_WEIGHT)):
        words = spaced(text).casefold().split()
        clues += [(word, weight) for word in words if len(word) > 2 and word not in word_list("stop_words")]
    return clues
