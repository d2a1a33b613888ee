"""Finding a topic's keywords in text.

Whole words match, whatever their case, accents, hyphens, line breaks or plural. Nothing is stemmed further.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from itertools import product

from ahocorasick_rs import AhoCorasick, Implementation

from canon.normalise import STOP, origins, spaced
from canon.plurals import numbers, singular

MAX_QUICK_BYTES = 120_000  # of patterns: those of some 2,000 keywords

_JOINT = re.compile(r"(?<=\w)[-‐‑'’](?=\w)")


class Role(StrEnum):
    CORE = "core"
    SUBJECT = "subject"
    EXCLUDE = "exclude"


@dataclass(frozen=True, slots=True)
class Term:
    """A keyword, with the other ways to write it."""

    text: str
    role: Role = Role.SUBJECT
    aliases: tuple[str, ...] = ()
    capitals_only: bool = False  # its acronyms, the spellings written all in capitals, match only in capitals


@dataclass(frozen=True, slots=True)
class Span:
    """Where a keyword stands in a text."""

    start: int
    end: int
    term: Term


def fold(text: str) -> str:
    """The matching form: two keywords are the same if their folds are equal. It is empty if there is no word."""
    words = spaced(text).casefold().split()
    return " ".join("and" if word == "&" else singular(word) for word in words if word != STOP)


def automaton_for(patterns: Iterable[bytes]) -> Implementation:
    """The quickest kind takes about 100 bytes for each byte of its patterns."""
    return Implementation.DFA if sum(map(len, patterns)) <= MAX_QUICK_BYTES else Implementation.ContiguousNFA


class Matcher:
    """Finds any number of keywords in one pass.

    A keyword that lies inside a longer match is not found again, except a core keyword inside a subject keyword.
    """

    def __init__(self, terms: Iterable[Term]) -> None:
        self.terms = tuple(dict.fromkeys(terms))
        # For each pattern, the terms that it may stand for, each with the capitals that it insists on, if any.
        claims: dict[str, list[tuple[int, str]]] = {}
        for index, term in sorted(enumerate(self.terms), key=lambda pair: list(Role).index(pair[1].role)):
            for spelling in (term.text, *term.aliases):
                strict = term.capitals_only and spelling.isupper()
                for pattern in _acronym_patterns(spelling) if strict else _patterns(spelling):
                    claims.setdefault(pattern.casefold(), []).append((index, pattern if strict else ""))
        self._claims = [sorted(rivals, key=lambda claim: not claim[1]) for rivals in claims.values()]
        self._words = frozenset(word.encode() for pattern in claims for word in pattern.split())
        self._automaton = AhoCorasick(list(claims), implementation=automaton_for(map(str.encode, claims)))
        cores = [term for term in self.terms if term.role == Role.CORE]
        self._cores = Matcher(cores) if 0 < len(cores) < len(self.terms) else None
        self._around_cores = {  # the subject keywords that may hold a core keyword
            index
            for pattern, rivals in claims.items()
            if self._cores and self._cores._automaton.find_matches_as_indexes(pattern)
            for index, _ in rivals
            if self.terms[index].role == Role.SUBJECT
        }

    def count(self, text: str) -> Counter[Term]:
        """How often each keyword occurs. Its aliases count as the keyword."""
        counts, inside = self.count_apart(text)
        counts.update(inside)
        return counts

    def count_apart(self, text: str) -> tuple[Counter[Term], Counter[Term]]:
        """The keywords that stand by themselves, and the core keywords that stand inside subject keywords."""
        words = spaced(text, self._words)
        matches = self._matches(words)
        times = Counter([match[0] for match in matches])
        inside: Counter[Term] = Counter()
        if self._cores and not self._around_cores.isdisjoint(times):
            places = {  # a set, since two phrases may share a core keyword
                (core, start + offset)
                for index, start, end in matches
                if index in self._around_cores
                for core, offset, _ in self._cores._matches(words[start:end])
            }
            inside.update(self._cores.terms[core] for core, _ in places)
        return Counter({self.terms[index]: count for index, count in times.items()}), inside

    def spans(self, text: str) -> list[Span]:
        """The keywords' places in the text as given, in order. Where two overlap, the first keeps the shared words."""
        words = spaced(text, self._words)
        matches = self._matches(words)
        positions = origins(text) if matches else []
        spans = []
        read = letters = 0  # how far into `words` we are, and how many characters other than spaces lie behind
        for index, start, end in matches:
            first = letters + _letters(words[read:start])
            letters += _letters(words[read:end])
            read = end
            spans.append(Span(positions[first], positions[letters - 1] + 1, self.terms[index]))
        return spans

    def _matches(self, words: str) -> list[tuple[int, int, int]]:
        """The term's index, the start and the end of each match."""
        kept: list[tuple[int, int, int]] = []
        # Matches come in the order of their ends, so one can only swallow those kept last.
        for pattern, start, end in self._automaton.find_matches_as_indexes(words.casefold(), overlapping=True):
            if kept and kept[-1][2] == end and kept[-1][1] <= start:
                continue
            for index, capitals in self._claims[pattern]:
                if not capitals or words.startswith(capitals, start):
                    while kept and kept[-1][1] >= start:
                        kept.pop()
                    kept.append((index, start, end))
                    break
        return kept


def _letters(words: str) -> int:
    return len(words) - words.count(" ")


def _wordings(spelling: str) -> set[tuple[str, ...]]:
    """A spelling's words: with and without its punctuation, and with its hyphens open and closed."""
    wordings = set()
    for written in (spelling, _JOINT.sub("", spelling)):
        words = spaced(written).strip(" " + STOP).split()
        wordings |= {tuple(words), tuple(word for word in words if word != STOP)}
    return wordings - {()}


def _patterns(spelling: str) -> set[str]:
    patterns = set()
    for cased in _wordings(spelling):
        words = [word.casefold() for word in cased]
        # English puts the plural last, or first as in "birds of prey". Varying every word would grow without bound.
        ends = (0, len(words) - 1)
        for middle in (words, [singular(word) for word in words]):
            choices = [numbers(words[at]) if at in ends else {word} for at, word in enumerate(middle)]
            for choice in product(*choices):
                pattern = f" {' '.join(choice)} "
                patterns |= {pattern, pattern.replace(" & ", " and "), pattern.replace(" and ", " & ")}
    return patterns


def _acronym_patterns(spelling: str) -> set[str]:
    return {f" {' '.join(words)}{plural} " for words in _wordings(spelling) for plural in ("", "s")}
