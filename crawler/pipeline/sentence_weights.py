"""Weighs sentences for a synopsis, when a page is first read and when its record is chosen again."""

from collections.abc import Callable

from crawler.judging.assessment import Judge


def weigher(judge: Judge) -> Callable[[str], float]:
    """How much a sentence says about the topic."""
    return lambda sentence: len(judge.matcher.count(sentence))
