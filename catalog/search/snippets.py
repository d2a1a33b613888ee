"""Showing where a resource matches. Passages are plain text in pieces, so that no markup is ever built here."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from itertools import islice

from catalog.search.words import STOP_WORDS, stem, words_of

SNIPPET_CHARS = 260
LEAD_IN_CHARS = 70
MAX_MARKS = 40  # a long text is read only until this many matches are found
MAX_MARKED_STEMS = 64

_LETTER = r"(?:[^\W_\u0e00-\u109f\u3005-\ud7a3]|[\u0300-\u036f])"  # of a script that has spaces between words
_IS_LETTER = re.compile(_LETTER)


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    marked: bool = False


Passage = list[Piece]


@dataclass(frozen=True, slots=True)
class _Mark:
    start: int
    end: int
    stem: str


class Marker:
    """Stemming a whole book to find one word is slow, so a pattern finds the likely words and only those are stemmed."""

    def __init__(self, stems: Collection[str]) -> None:
        self.stems = frozenset(sorted(set(stems) - STOP_WORDS or stems)[:MAX_MARKED_STEMS])
        self._likely = re.compile("|".join(map(_pattern, sorted(self.stems, reverse=True))) or "(?!)")

    def whole(self, text: str) -> Passage:
        return _pieces(text, self._marks(text), 0, len(text))

    def snippet(self, text: str) -> Passage:
        """The short stretch that holds the most different words of the query, or else the opening."""
        marks = self._marks(text)
        start = _opening(text, _richest(marks).start) if marks and len(text) > SNIPPET_CHARS else 0
        end = start + SNIPPET_CHARS
        if end < len(text) and (space := text.rfind(" ", end - LEAD_IN_CHARS, end)) > 0:
            end = space
        before = [Piece("… ")] if start else []
        after = [Piece(" …")] if end < len(text) else []
        return before + _pieces(text, marks, start, end) + after

    def _marks(self, text: str) -> list[_Mark]:
        lowered = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
        likely = (_Mark(*word.span(), stem(word[0])) for word in self._likely.finditer(lowered))
        return list(islice((m for m in likely if m.stem in self.stems and _starts_word(text, m.start)), MAX_MARKS))


def is_marked(passage: Passage) -> bool:
    return any(piece.marked for piece in passage)


def _starts_word(text: str, at: int) -> bool:
    return not (at and _IS_LETTER.match(text, at - 1) and _IS_LETTER.match(text, at))


def _pattern(word: str) -> str:
    if not _IS_LETTER.match(word):
        return re.escape(word)
    # Stemming may respell a word's last two letters: "drying" becomes "dri".
    start = word[: min(max(2, len(word) - 2), 6)]
    return "[\u0300-\u036f]?".join(f"[{letter}{_accented()[letter]}]" for letter in start) + _LETTER + "{0,60}"


@cache
def _accented() -> dict[str, str]:
    forms: dict[str, str] = defaultdict(str)
    for letter in map(chr, [*range(0xDF, 0x250), *range(0x390, 0x460), *range(0x1EA0, 0x1F00)]):
        if letter.islower() and (plain := words_of(letter)) and plain[0] != letter:
            forms[plain[0][0]] += letter
    return forms


def _richest(marks: list[_Mark]) -> _Mark:
    reach = SNIPPET_CHARS - LEAD_IN_CHARS
    return max(marks, key=lambda first: len({m.stem for m in marks if first.start <= m.start < first.start + reach}))


def _opening(text: str, at: int) -> int:
    """Where a snippet should start to lead up to a match: at its sentence if that is near, or else at a word."""
    if at <= LEAD_IN_CHARS:
        return 0
    earliest = at - LEAD_IN_CHARS
    sentence = max(text.rfind(". ", earliest, at) + 2, text.rfind("\n", earliest, at) + 1)
    return sentence if sentence > earliest else max(text.find(" ", earliest, at) + 1, earliest)


def _pieces(text: str, marks: list[_Mark], start: int, end: int) -> Passage:
    pieces = []
    for mark in marks:
        if start <= mark.start and mark.end <= end:
            pieces += [Piece(text[start : mark.start]), Piece(text[mark.start : mark.end], marked=True)]
            start = mark.end
    return [piece for piece in (*pieces, Piece(text[start:end])) if piece.text]
