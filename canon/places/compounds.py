"""Parts the names that web addresses run together with other words, as in "whitbyyachtclub" and "keywestwebcam"."""

import re

from canon.places.entries import Naming
from canon.places.gazetteer import Gazetteer
from canon.places.names import key_of, word_list

MIN_NAME_CHARS = 5
MIN_WORD_CHARS = 3
MAX_ADDED_WORDS = 3

_COMPOUND = re.compile(r"\b[a-z]{7,30}\b")


def parted(text: str, index: Gazetteer) -> str:
    return _COMPOUND.sub(lambda word: word[0] if index.named(word[0]) else _spaced(word[0], index) or word[0], text)


def _spaced(letters: str, index: Gazetteer) -> str:
    """The longest name that is left when plain words are taken from either end."""
    plain = word_list("plain_words.txt")
    spans = {(0, len(letters))}
    for _ in range(MAX_ADDED_WORDS):
        for start, end in list(spans):
            sizes = range(MIN_WORD_CHARS, end - start - MIN_NAME_CHARS + 1)
            spans |= {(start + size, end) for size in sizes if letters[start : start + size] in plain}
            spans |= {(start, end - size) for size in sizes if letters[end - size : end] in plain}
    for start, end in sorted(spans, key=lambda span: (span[0] - span[1], span)):
        if name := _name(letters[start:end], index):
            return f"{letters[:start]} {name} {letters[end:]}".strip()
    return ""


def _name(letters: str, index: Gazetteer) -> str:
    """A place's own name, of one word or two."""
    spellings = (letters, *(f"{letters[:cut]} {letters[cut:]}" for cut in range(2, len(letters) - MIN_WORD_CHARS + 1)))
    return next((each for each in spellings if any(n is Naming.OWN for _, n in index.named(key_of(each)))), "")
