"""Finds where a resource matches a query, and the short stretch that shows it best."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

from catalog.highlight import Passage, Piece, highlight
from catalog.search.compounds import JOINT, MAX_PIECES
from catalog.search.languages import native_stem
from catalog.search.words import STOP_WORDS, plain, stem, words_of

SNIPPET_CHARS = 260
LEAD_IN_CHARS = 70
MAX_MARKS = 40  # a long text is read only until this many matches are found
MAX_MARKED_STEMS = 128

_LETTER = r"(?:[^\W_\u0e00-\u109f\u3005-\ud7a3]|[\u0900-\u0dff])"  # of a script that has spaces between words
_WORD = re.compile(rf"(?<!{_LETTER}){_LETTER}{{1,64}}|(?!{_LETTER})\w")
_NEXT_PIECE = re.compile(rf"{JOINT}({_LETTER}{{1,64}})")
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")


class _Mark(NamedTuple):
    start: int
    end: int
    stem: str


class _FoldedText:
    """A text in the index's letters, with the way back to each place in the original."""

    def __init__(self, original: str) -> None:
        self._places, self._shifts = [0], [0]  # from each place on, how much further along the original is
        self.text = (original if original.isascii() else _NOT_ASCII.sub(self._folded, _hard_breaks(original))).lower()

    def origin(self, place: int) -> int:
        return place + self._shifts[bisect(self._places, place) - 1] if len(self._places) > 1 else place

    def _folded(self, run: re.Match[str]) -> str:
        letters = list(map(_plain_letters, run[0]))
        for at, some in enumerate(letters, run.start() + 1):
            if len(some) != 1:
                self._shifts.append(self._shifts[-1] + 1 - len(some))
                self._places.append(at - self._shifts[-1])
        return "".join(letters)


class Marker:
    """Stemming a whole book to find one word is slow, so only the words that start like a stem are stemmed.

    Beside English stems it takes "irrigat*", "de:haus" for a German stem, and "joined:biochar" for "bio-char".
    """

    def __init__(self, stems: Collection[str]) -> None:
        telling = {word for word in stems if word.rpartition(":")[2] not in STOP_WORDS}
        self.stems = frozenset(sorted(telling or stems)[:MAX_MARKED_STEMS])
        tagged = [word.rpartition(":")[::2] for word in self.stems]
        self._languages = sorted({tag for tag, _ in tagged} - {"", "joined"})
        self._truncations = [word[:-1] for word in self.stems if word.endswith("*")]
        starts = {_start(word) for _, word in tagged if word}
        self._starts = AhoCorasick(list(starts), implementation=Implementation.NoncontiguousNFA)
        joined = [word for tag, word in tagged if tag == "joined"] + self._truncations
        broken = "|".join(sorted({_broken(_start(word)) for word in joined}))
        self._broken_starts = re.compile(broken) if broken else None
        self._matches: dict[tuple[str, str], str | None] = {}  # a page of results repeats the same few words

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
        folded = _FoldedText(text)
        starts = {start for _, start, _ in self._starts.find_matches_as_indexes(folded.text, overlapping=True)}
        if self._broken_starts:
            starts.update(found.start() for found in self._broken_starts.finditer(folded.text))
        marks: list[_Mark] = []
        for start in sorted(starts):
            if (mark := self._mark_at(start, folded, text)) and not (marks and mark.start < marks[-1].end):
                marks.append(mark)
                if len(marks) == MAX_MARKS:
                    break
        return marks

    def _mark_at(self, start: int, folded: _FoldedText, text: str) -> _Mark | None:
        if not (piece := _WORD.match(folded.text, start)):
            return None
        word, first = piece[0], folded.origin(start)
        for _ in range(MAX_PIECES):
            end = folded.origin(piece.end())
            if (spelt := (word, text[first:end])) not in self._matches:
                self._matches[spelt] = self._matching(*spelt)
            if found := self._matches[spelt]:
                return _Mark(first, end, found)
            if not (self._broken_starts and (piece := _NEXT_PIECE.match(folded.text, piece.end()))):
                break
            word += piece[1]
        return None

    def _matching(self, word: str, written: str) -> str | None:
        if (english := stem(word)) in self.stems or f"joined:{english}" in self.stems:
            return english
        natives = (native_stem(written, language) for language in self._languages)
        truncations = (start for start in self._truncations if word.startswith(start))
        return next((native for native in natives if native in self.stems), None) or next(truncations, None)


def _start(word: str) -> str:
    """How all words with this stem begin. Stemming may respell the last two letters: "drying" becomes "dri"."""
    return word.rstrip("*")[: min(max(2, len(word) - 2), 6)]


def _broken(start: str) -> str:
    """A pattern for where these letters may begin, in pieces. It is loose, since JOINT takes long to compile."""
    return start[:1] + "(?=" + "".join(rf"\W{{0,4}}{letter}" for letter in start[1:]) + ")"


def _hard_breaks(text: str) -> str:
    """A soft hyphen at the end of a line is a hyphen."""
    return text.replace("\xad\n", "-\n").replace("\xad ", "- ")


@lru_cache(maxsize=10_000)
def _plain_letters(char: str) -> str:
    """An accent is nothing, and a sign is a space unless it may join the pieces of a word."""
    if char in "‐‑’":
        return char
    if letters := "".join(words_of(char)):
        return letters
    return "" if len(plain(f"a{char}a").split()) == 1 and not plain(char).strip() else " "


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
