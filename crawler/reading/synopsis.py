"""Chooses the few sentences that stand for a document."""

from collections.abc import Callable

from crawler.reading.document import Document
from crawler.reading.sentences import sentences


def synopsis(document: Document, weigh: Callable[[str], float]) -> str:
    if document.abstract:
        return document.abstract
    whole = [sentence for sentence in sentences(document.text[:5000]) if sentence.endswith(".")]
    best = sorted(whole, key=weigh, reverse=True)[:3]
    return " ".join(sorted(best, key=whole.index))
