"""The forms in which the index holds a query's words: other spellings, compounds, other languages and truncations."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from canon.data_files import read_lines
from catalog.search.compounds import compounds_in
from catalog.search.languages import native_stem, stemmed_language, written_words
from catalog.search.snapshot import Snapshot
from catalog.search.words import STOP_WORDS, stem, words_of

MAX_SPELLINGS = 8
MAX_ENDINGS = 30  # the commonest words that a truncation stands for in a phrase, and in the ranking
MIN_OPEN_PIECE_CHARS = 3  # "waste water" is also "wastewater"


class IndexTerm(NamedTuple):
    field: str
    value: str
    holders: int


class WordForms:
    """For one query. Its words are known by their English stems, or as truncations such as "irrigat*"."""

    def __init__(self, index: Snapshot, text: str) -> None:
        self._index = index
        self._found: dict[str, list[IndexTerm]] = {}
        self._written: dict[str, set[str]] = defaultdict(set)
        for word in written_words(text):
            self._written[stem(word)].add(word)
        self._compounds = compounds_in(text)
        open_pairs = [
            pair
            for pair in pairwise(words_of(text))
            if min(map(len, pair)) >= MIN_OPEN_PIECE_CHARS and STOP_WORDS.isdisjoint(pair) and "".join(pair).isalpha()
        ]
        self._wholes: dict[str, set[str]] = defaultdict(set)
        for pieces in (*self._compounds, *open_pairs):
            for piece in pieces:
                self._wholes[stem(piece)].add("".join(pieces))

    def of(self, word: str) -> list[IndexTerm]:
        """Those that some resource holds. A piece of a compound is also found in the whole."""
        if word not in self._found:
            terms = sorted(self._candidates(word))
            self._found[word] = [IndexTerm(*term, count) for term in terms if (count := self._index.holders(*term))]
        return self._found[word]

    def in_phrase(self, word: str) -> list[str]:
        """The stems that may take its place, and that some resource holds."""
        held = {form.value for form in self.of(word)}
        return [spelling for spelling in self._spelt(word) if spelling in held]

    def closed(self, words: Sequence[str]) -> tuple[str, ...]:
        """With each compound that was typed in pieces as one word."""
        text = f" {' '.join(words)} "
        for pieces in self._compounds:
            text = text.replace(f" {' '.join(pieces)} ", f" {''.join(pieces)} ")
        return tuple(text.split())

    def _spelt(self, word: str) -> list[str]:
        if word.endswith("*"):
            endings = self._index.searcher.terms_with_prefix("spellings", word[:-1], limit=MAX_ENDINGS)
            return list(dict.fromkeys(stem(ending) for ending, _ in endings))
        written = self._written.get(word, ())
        return sorted({word} | {stem(other) for one in written for other in _spellings("".join(words_of(one)))})

    def _candidates(self, word: str) -> set[tuple[str, str]]:
        terms = {(field, spelling) for spelling in self._spelt(word) for field in ("everything", "joined")}
        for whole in self._wholes.get(word, ()):
            if whole in STOP_WORDS:  # "U.S." is not "us"
                terms.add(("acronyms", whole.upper()))
            else:
                terms |= {("everything", stem(spelling)) for spelling in _spellings(whole)}
        written = self._written.get(word, ())
        return terms | {("native", native_stem(one, code)) for one in written for code in _languages(self._index)}


def _languages(index: Snapshot) -> set[str]:
    if (languages := index.memory.get("languages")) is None:
        tags = index.searcher.terms_with_prefix("language", "")
        languages = index.memory["languages"] = {stemmed_language(tag) for tag, _ in tags} - {""}
    return set(languages)


@lru_cache(maxsize=20_000)
def _spellings(word: str) -> frozenset[str]:
    """The word, and how it might be spelt on either side of the Atlantic."""
    spellings = {word}
    for letters, pattern, replacement in _rules():
        if letters in word and len(spellings) < MAX_SPELLINGS and pattern.search(word):
            spellings |= {pattern.sub(replacement, spelling, count=1) for spelling in spellings}
    return frozenset(spellings)


@cache
def _rules() -> list[tuple[str, re.Pattern[str], str]]:
    """Each with the letters that it replaces, since looking for those is much quicker than trying its pattern."""
    rules = []
    for line in read_lines(Path(__file__).parent / "data" / "spellings.txt"):
        before, british, american, after = re.split("[{,}]", line)
        for one, other in ((british, american), (american, british)):
            rules.append((one, re.compile(f"({before}){one}(?={after})"), rf"\g<1>{other}"))
    return rules
