"""Finds where a resource matches a query, and the short stretch that shows it best."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

from catalog.highlight import Passage, Piece, highlight
from catalog.search.words import STOP_WORDS, stem, words_of

SNIPPET_CHARS = 260
LEAD_IN_CHARS = 70
MAX_MARKS = 40  # a long text is read only until this many matches are found
MAX_MARKED_STEMS = 64

_LETTER = r"(?:[^\W_\u0e00-\u109f\u3005-\ud7a3]|[\u0300-\u036f])"  # of a script that has spaces between words
_WORD = re.compile(rf"(?<!{_LETTER}){_LETTER}{{1,64}}|(?!{_LETTER})\w")
_ACCENTED = re.compile("[\xc0-\u052f\u1e00-\u1fff]")  # the alphabets that have accents


class _Mark(NamedTuple):
    start: int
    end: int
    stem: str


class Marker:
    """Stemming a whole book to find one word is slow, so only the words that start like a stem are stemmed."""

    def __init__(self, stems: Collection[str]) -> None:
        self.stems = frozenset(sorted(set(stems) - STOP_WORDS or stems)[:MAX_MARKED_STEMS])
        self._starts = AhoCorasick(
            [_start(word) for word in self.stems if word], implementation=Implementation.NoncontiguousNFA
        )

    def whole(self, text: str) -> Passage:
        text = unicodedata.normalize("NFC", text)
        return _pieces(text, self._marks(text), 0, len(text))

    def snippet(self, text: str) -> Passage:
        """The short stretch that holds the most different words of the query, or else the opening."""
        text = unicodedata.normalize("NFC", text)
        marks = self._marks(text)
        start = _opening(text, _richest(marks).start) if marks and len(text) > SNIPPET_CHARS else 0
        end = start + SNIPPET_CHARS
        if end < len(text) and (space := text.rfind(" ", end - LEAD_IN_CHARS, end)) > 0:
            end = space
        before = [Piece("… ")] if start else []
        after = [Piece(" …")] if end < len(text) else []
        return before + _pieces(text, marks, start, end) + after

    def _marks(self, text: str) -> list[_Mark]:
        marks: list[_Mark] = []
        for _, start, _ in self._starts.find_matches_as_indexes(_plain(text), overlapping=True):
            word = _WORD.match(text, start)
            if word and (found := stem(word[0])) in self.stems and not (marks and start < marks[-1].end):
                marks.append(_Mark(start, word.end(), found))
                if len(marks) == MAX_MARKS:
                    break
        return marks


def _start(word: str) -> str:
    """How all words with this stem begin. Stemming may respell the last two letters: "drying" becomes "dri"."""
    return word[: min(max(2, len(word) - 2), 6)]


@lru_cache(maxsize=10_000)
def _plain_letter(char: str) -> str:
    return "".join(words_of(char))[:1] or char


def _plain(text: str) -> str:
    """In lower case and without accents, with every character where it was."""
    return (text if text.isascii() else _ACCENTED.sub(lambda char: _plain_letter(char[0]), text)).lower()


def _richest(marks: list[_Mark]) -> _Mark:
    reach = SNIPPET_CHARS - LEAD_IN_CHARS
    starts, stems = [mark.start for mark in marks], [mark.stem for mark in marks]
    return marks[max(range(len(marks)), key=lambda at: len(set(stems[at : bisect(starts, starts[at] + reach)])))]


def _opening(text: str, at: int) -> int:
    """Where a snippet should start to lead up to a match: at its sentence if that is near, or else at a word."""
    if at <= LEAD_IN_CHARS:
        return 0
    earliest = at - LEAD_IN_CHARS
    sentence = max(text.rfind(". ", earliest, at) + 2, text.rfind("\n", earliest, at) + 1)
    return sentence if sentence > earliest else max(text.find(" ", earliest, at) + 1, earliest)


def _pieces(text: str, marks: list[_Mark], start: int, end: int) -> Passage:
    return highlight(text, ((mark.start, mark.end, True) for mark in marks), start, end)
