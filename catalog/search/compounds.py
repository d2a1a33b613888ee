"""Words that are written in pieces: "bio-char", "U.S.D.A.", "O'Brien", and "for- estry" at the end of a line."""

import re
from itertools import pairwise

from catalog.search.words import words_of

MAX_PIECES = 8

JOINT = r"(?:[-‐‑\xad](?:\s{1,3}(?!(?:and|or|to|und|oder)\b))?|[.'’])"
_PIECE = r"[^\W_]{1,40}+"
# Numbers are not joined to each other: 3.5 is not 35.
_COMPOUND = re.compile(rf"\b{_PIECE}(?:(?!(?<=\d).\s*\d|['’]s\b){JOINT}{_PIECE}){{1,{MAX_PIECES - 1}}}")
_JOINT = re.compile(JOINT)
_ANY_JOINT = re.compile(r"[-‐‑\xad.'’](?:(?<!\.)\s{0,3})?\w")


def closed(text: str) -> str:
    """The text with each compound as one word."""
    return _COMPOUND.sub(lambda found: _JOINT.sub("", found[0]), text) if _ANY_JOINT.search(text) else text


def compounds_in(text: str) -> list[tuple[str, ...]]:
    """The pieces of each. A longer one, such as "bio-char-based", also gives its pairs, unless they are initials."""
    found: list[tuple[str, ...]] = []
    for compound in _COMPOUND.findall(text) if _ANY_JOINT.search(text) else ():
        pieces = tuple(words_of(compound.replace("\xad", "-") if re.search(r"\xad\s", compound) else compound))
        if len(pieces) > 1:
            found.append(pieces)
        if len(pieces) > 2:
            found += [pair for pair in pairwise(pieces) if len("".join(pair)) > 2]
    return found
