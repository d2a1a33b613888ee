"""Spots keywords in and around links.

This runs for every link of every page and only steers the crawl, so it trades the Matcher's exactness for speed. It
works on bytes, and lets a long keyword match the start of a word: "medical" is a fair sign in "medically".
"""

import string
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from canon.keywords import Role, Term, automaton_for
from canon.plurals import numbers

STEM_BYTES = 5  # anything shorter must be a whole word, or "sun" would be seen in "Sunday"
REACHES_BYTES = (40, 140)  # how far from a link a keyword counts in full, and how far it counts a little
FAR_WEIGHT = 0.3
TYPICAL_KEYWORDS = 0.7  # core keywords beside a link that make its warmth one half
MAX_MENTIONS = 4  # of one anchor in a text
MAX_TEXT_CHARACTERS = 300_000

_WORD_BYTES = (string.ascii_letters + string.digits).encode() + bytes(range(128, 256))
_FLAT = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256)).lower()


class KeywordHits(NamedTuple):
    """The kinds of keyword in a few words, each from 0 to 1."""

    core: float = 0
    subject: float = 0
    excluded: float = 0


_SIGNS = {Role.CORE: KeywordHits(core=1), Role.SUBJECT: KeywordHits(subject=1), Role.EXCLUDE: KeywordHits(excluded=1)}
_CORE_STEM = KeywordHits(core=0.3)
_NO_SIGNS = KeywordHits()


class KeywordFinder:
    def __init__(self, terms: Sequence[Term]) -> None:
        signs = dict.fromkeys(_stems(term for term in terms if term.role is Role.CORE), _CORE_STEM)
        for role in reversed(Role):
            signs |= dict.fromkeys(_spellings(term for term in terms if term.role is role), _SIGNS[role])
        self._signs = list(signs.values())
        self._worth = [0 if sign is _CORE_STEM else sign.core + sign.subject / 2 for sign in self._signs]
        self._automaton = BytesAhoCorasick(signs, MatchKind.LeftmostLongest, automaton_for(signs))

    def signs(self, words: str) -> KeywordHits:
        found = self._automaton.find_matches_as_indexes(_flat(words))
        if not found:
            return _NO_SIGNS
        return KeywordHits(*map(max, zip(*(self._signs[pattern] for pattern, _, _ in found), strict=True)))

    def warmths(self, text: str, anchors: Sequence[str]) -> list[float | None]:
        """How thickly keywords stand around each anchor, from 0 to 1; None for one outside the text, as in a menu."""
        flat = _flat(text[:MAX_TEXT_CHARACTERS])
        found = self._automaton.find_matches_as_indexes(flat)
        starts = [start for _, start, _ in found]
        totals = [0, *accumulate(self._worth[pattern] for pattern, _, _ in found)]

        def around(start: int, end: int, reach: int) -> float:
            return totals[bisect_left(starts, end + reach)] - totals[bisect_left(starts, start - reach)]

        def warmth(mentions: Sequence[tuple[int, int]]) -> float:
            near, far = REACHES_BYTES
            keywords = 0.0
            for start, end in mentions:
                if widest := around(start, end, far):
                    keywords += FAR_WEIGHT * widest + (1 - FAR_WEIGHT) * around(start, end, near)
                    keywords -= around(start, end - 1, 0)
            return max(keywords, 0) / (keywords + TYPICAL_KEYWORDS * len(mentions))

        return [warmth(mentions) if mentions else None for mentions in _mentions(flat, anchors)]


def _mentions(flat: bytes, anchors: Sequence[str]) -> Iterator[list[tuple[int, int]]]:
    """Where each anchor stands. Links that share one, such as "Download", take its places in turn."""
    patterns = [_pattern(anchor) for anchor in anchors]
    sharers = Counter(patterns)
    wanted = [pattern for pattern in sharers if pattern]
    # The automaton is used once, so the kind that is quickest to build wins.
    automaton = BytesAhoCorasick(wanted, MatchKind.LeftmostLongest, Implementation.NoncontiguousNFA)
    places = defaultdict(list)
    for index, start, end in automaton.find_matches_as_indexes(flat):
        places[wanted[index]].append((start, end))
    turns: Counter[bytes] = Counter()
    for pattern in patterns:
        if sharers[pattern] == 1:
            yield places[pattern][:MAX_MENTIONS]
        else:
            yield places[pattern][turns[pattern] : turns[pattern] + 1]
            turns[pattern] += 1


def _spellings(terms: Iterable[Term]) -> Iterator[bytes]:
    for term in terms:
        for spelling in filter(str.strip, (term.text, *term.aliases)):
            *first, last = spelling.lower().split()
            for form in (" ".join([*first, word]) for word in sorted(numbers(last))):
                # Flattening lowers only the ASCII capitals.
                yield from filter(None, (_pattern(form), _pattern(form.capitalize())))


def _stems(terms: Iterable[Term]) -> Iterator[bytes]:
    """The starts of the keywords' words: "astro" for "astronomy", and "rail" and "trans" for "rail transport"."""
    words = (word for term in terms for word in _flat(term.text).decode().split())
    return filter(None, (_pattern(word[:STEM_BYTES]) for word in words if len(word) >= STEM_BYTES - 1))


def _pattern(phrase: str) -> bytes:
    words = _flat(phrase).strip()
    if not words or not words[:1].isascii():  # many scripts put no space before a word
        return words
    return b" %b " % words if len(words) < STEM_BYTES else b" " + words


def _flat(text: str) -> bytes:
    """The text in lower case, with spaces for its punctuation and at both ends."""
    return b" %b " % text.encode(errors="ignore").translate(_FLAT)
