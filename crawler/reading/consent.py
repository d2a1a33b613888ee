"""Recognises a site's request for consent to its cookies."""

import re

from crawler.reading.wordlists import pattern

MAX_REQUEST_CHARS = 8000

_MAX_OTHER_SHARE = 0.35
_MIN_SENTENCE_CHARS = 40  # anything shorter is a heading or a button
_SENTENCE_BREAK = re.compile(r"\n|(?<=[.!?])\s")


def asks_consent(text: str) -> bool:
    return bool(pattern("consent", "requests", r"\b(?:{})").search(text))


def is_consent_title(title: str) -> bool:
    return bool(pattern("consent", "titles", r"(?:{})\W*").fullmatch(title))


def only_asks_consent(text: str) -> bool:
    """Whether a text asks for consent and says little else."""
    if len(text) > MAX_REQUEST_CHARS or not asks_consent(text):
        return False
    sentences = [sentence for sentence in _SENTENCE_BREAK.split(text) if len(sentence) >= _MIN_SENTENCE_CHARS]
    others = [sentence for sentence in sentences if not pattern("consent", "words", r"\b(?:{})").search(sentence)]
    return sum(map(len, others)) <= _MAX_OTHER_SHARE * sum(map(len, sentences))
