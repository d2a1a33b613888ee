"""The order of best match. The index ranks all that is found by words and quality; the leaders get a closer look."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Protocol

from django.utils.functional import cached_property
from tantivy import Occur, Query

from catalog.search.matching import Match, all_of, any_of, term
from catalog.search.snapshot import Snapshot, with_ids

LEADERS = 100
EXAMPLES = 5  # the best results, whose other words tell more about what a long query is after
EXAMPLE_WORDS = 20
WORDS_WEIGHED = 4  # of the examples' commonest, for each that is kept
EXAMPLE_SHARPNESS = 4  # an example with half the best score counts for a sixteenth
FEEDBACK_WEIGHT = 1.0  # beside 1 for the query's own words
MEANING_WEIGHT = 1.0

Scores = Mapping[int, float]


class Meaning(Protocol):
    """How a query's meaning lies among the resources'."""

    @property
    def nearest(self) -> Collection[int]: ...

    @property
    def close(self) -> Collection[int]:
        """Those of the nearest that deserve a place even if they lack the words."""

    def similarities(self, ids: Iterable[int]) -> Scores: ...

    def likeness(self, examples: Scores, ids: Iterable[int]) -> Scores:
        """Cosines with the weighted mean of some resources."""


class Ranking:
    """What `found` matches. One pass over the index counts it and finds its leaders."""

    def __init__(self, index: Snapshot, found: Query, match: Match, meaning: Meaning | None) -> None:
        self._index, self._found, self._meaning, self._is_long = index, found, meaning, match.is_long
        self._words = match.score or Query.empty_query()
        self._best, self.count = index.best_and_count(_scored(found, self._words), LEADERS)

    def ids(self, start: int, end: int) -> list[int]:
        leaders = self._leaders
        if end <= len(leaders):
            return leaders[start:end]
        offset = max(start - len(leaders), 0)
        others = _scored(all_of([self._found], but_not=[with_ids(leaders)]), self._words)
        return leaders[start:] + [pk for pk, _ in self._index.best(others, end - len(leaders) - offset, offset)]

    @cached_property
    def _leaders(self) -> list[int]:
        scores, meaning = dict(self._best), self._meaning
        if meaning and meaning.nearest:
            near = all_of([with_ids(meaning.nearest), self._found])
            scores |= self._index.best(_scored(near, self._words), len(meaning.nearest))
        scores = _relative(scores)
        if meaning:
            scores = _with_meaning(scores, meaning.similarities(scores))
        if self._is_long and len(scores) > EXAMPLES:
            scores = _with_feedback(self._index, scores, meaning)
        return _in_order(scores)


def ranked(index: Snapshot, found: Query, match: Match, meaning: Meaning | None, start: int, end: int) -> list[int]:
    """A slice of the ids that `found` matches."""
    return Ranking(index, found, match, meaning).ids(start, end)


def telling_words(index: Snapshot, examples: Scores, limit: int) -> dict[str, float]:
    """The stems that set these resources apart and that some other has too, with their weights."""
    shares: dict[str, float] = defaultdict(float)
    for pk, weight in examples.items():
        gist = index.gist(pk)
        for word, times in Counter(gist).items():
            shares[word] += weight * times / len(gist)
    everyone = index.searcher.num_docs
    weights = {
        word: shares[word] * math.log(1 + everyone / holders)
        for word in _heaviest(shares)[: WORDS_WEIGHED * limit]
        if (holders := index.holders("everything", word)) > 1
    }
    return {word: shares[word] for word in _heaviest(weights)[:limit]}


def _heaviest(weights: Mapping[str, float]) -> list[str]:
    """Ties are in the order of the alphabet."""
    return sorted(sorted(weights), key=weights.__getitem__, reverse=True)


def weighted(words: Mapping[str, float], at_least: int = 1) -> Query:
    return any_of((Query.boost_query(term("everything", word), weight) for word, weight in words.items()), at_least)


def _scored(found: Query, score: Query) -> Query:
    return Query.boolean_query([(Occur.Must, Query.const_score_query(found, 0)), (Occur.Should, score)])


def _in_order(scores: Scores) -> list[int]:
    return sorted(scores, key=lambda pk: (-round(scores[pk], 5), -pk))


def _relative(scores: Scores) -> dict[int, float]:
    best = max(scores.values(), default=0) or 1
    return {pk: score / best for pk, score in scores.items()}


def _with_meaning(scores: Scores, similarities: Scores) -> dict[int, float]:
    """A resource that has no vector yet is taken to mean what its words suggest."""
    if len(similarities) < 2:
        return dict(scores)
    closeness = _relative({pk: max(cosine, 0) for pk, cosine in similarities.items()})
    return _relative({pk: score + MEANING_WEIGHT * closeness.get(pk, score) for pk, score in scores.items()})


def _with_feedback(index: Snapshot, scores: Scores, meaning: Meaning | None) -> dict[int, float]:
    """Raise those that resemble the best few, in meaning or else in words: pseudo-relevance feedback."""
    examples = {pk: scores[pk] ** EXAMPLE_SHARPNESS for pk in _in_order(scores)[:EXAMPLES]}
    if meaning and (cosines := meaning.likeness(examples, scores)):
        least = min(cosines.values())
        likeness = _relative({pk: cosine - least for pk, cosine in cosines.items()})
        return {pk: score + FEEDBACK_WEIGHT * likeness.get(pk, score) for pk, score in scores.items()}
    alike = weighted(telling_words(index, examples, EXAMPLE_WORDS))
    likeness = _relative(dict(index.best(_scored(with_ids(scores), alike), len(scores))))
    return {pk: score + FEEDBACK_WEIGHT * likeness.get(pk, 0) for pk, score in scores.items()}
