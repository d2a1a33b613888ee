"""Finding the names of places in a passage, longest first."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from canon.places.entries import GazetteerEntry, Naming
from canon.places.gazetteer import Gazetteer
from canon.places.names import key_of

MAX_NAME_WORDS = 5

_UNSPACED = "\u3005-\u9fff\uac00-\ud7a3"
_WORD = re.compile(rf"[{_UNSPACED}]|&|(?:[^\W_{_UNSPACED}]|[\u0300-\u036f]|['’]s\b)+")
_WITHIN_A_NAME = re.compile(r"\.? ?|[-'’_]")
_key_of_word = lru_cache(maxsize=20_000)(key_of)


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    source: str  # in a curator's words, such as "title"
    doubt: float = 0.0  # how much less a name counts here than in a title; 1 is as a town a tenth of the size
    language: str = ""  # ISO 639-1


class Word(NamedTuple):
    text: str
    key: str
    gap: str  # what stands between it and the word before

    @property
    def joins(self) -> bool:
        """Whether it can be part of the same name as the word before."""
        return bool(_WITHIN_A_NAME.fullmatch(self.gap))


@dataclass(frozen=True, slots=True, eq=False)
class Mention:
    passage: Passage
    words: Sequence[Word]  # all those of the passage
    start: int
    end: int
    key: str
    meanings: tuple[tuple[GazetteerEntry, Naming], ...]
    is_nested: bool = False  # it is part of a longer name, as Mexico is of New Mexico
    is_qualified: bool = False  # its meanings are only those inside an area that is stated after it

    @property
    def before(self) -> Word | None:
        """The word before it in the same phrase."""
        return self.words[self.start - 1] if self.start and self.words[self.start].joins else None

    @property
    def after(self) -> Word | None:
        return self.words[self.end] if self.end < len(self.words) and self.words[self.end].joins else None

    @property
    def is_set_off(self) -> bool:
        """Whether it stands alone after a comma, as Weymouth does in "Greenhill beach, Weymouth"."""
        return self.words[self.start].gap.strip() == "," and not (self.after and self.after.key.isalpha())


def words_of(text: str) -> list[Word]:
    words, end = [], 0
    for match in _WORD.finditer(text):
        words.append(Word(match[0], _key_of_word(match[0]), text[end : match.start()]))
        end = match.end()
    return words


def mentions_in(passage: Passage, gazetteer: Gazetteer) -> list[Mention]:
    words = words_of(passage.text)
    found = []
    taken: set[int] = set()
    for start, end in sorted(_spans(words, passage.text.islower()), key=lambda span: span[0] - span[1]):
        key = " ".join(word.key for word in words[start:end])
        meanings = gazetteer.named(key)
        if not meanings and passage.language == "de" and key.endswith("er"):  # "Kieler Hafen" is in Kiel
            meanings = gazetteer.named(key := key.removesuffix("er"))
        if meanings and not all(word.text.isupper() for word in words[start:end]):
            meanings = tuple(meaning for meaning in meanings if meaning[1] is not Naming.ABBREVIATION)
        if meanings:
            is_nested = not taken.isdisjoint(range(start, end))
            found.append(Mention(passage, words, start, end, key, meanings, is_nested))
            if not is_nested:
                taken.update(range(start, end))
    return sorted(found, key=lambda mention: mention.start)


def _spans(words: Sequence[Word], any_case: bool) -> Iterator[tuple[int, int]]:
    """Where a name could be. Its first and last words have capitals, unless the whole passage has none."""
    for start, first in enumerate(words):
        if first.text[0].isdigit() or (first.text[0].islower() and not any_case):
            continue
        for end in range(start + 1, min(start + MAX_NAME_WORDS, len(words)) + 1):
            if end > start + 1 and not words[end - 1].joins:
                break
            if (any_case or not words[end - 1].text.islower()) and (end > start + 1 or len(first.text) > 1):
                yield start, end
