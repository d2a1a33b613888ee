"""Whether a title, name or year is in a document, whatever its case, accents, punctuation and line breaks."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

MAX_NAME_WORDS = 8  # a longer one is looked for only in the order given
MAX_PLACES_TRIED = 1000  # at which the same letters are only a piece of other words

_ACCENT = re.compile("[\u0300-\u036f]")
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "&": " and "})
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # scripts in which a word may begin at any letter
_WORD = re.compile(rf"\d+|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+")
_BETWEEN_PARTS = re.compile(r"[:;()]|[.?!]\s|\s[-–—/|]\s")
_NAME = r"[A-Z][\w-]{0,30}\.?(?: [A-Z]\.){0,2} [A-Z][\w-]{1,30}"
_NAME_BEFORE_ANOTHER = re.compile(rf"\b{_NAME}(?=[,;\n] ?{_NAME})")


class DocumentWording:
    def __init__(self, text: str) -> None:
        self._text = _unaccented(text)
        self._words = _WordRun(_words(self._text))

    def has(self, phrase: str) -> bool:
        return self._words.has(_words(phrase))

    def has_year(self, year: str) -> bool:
        return bool(re.search(rf"(?<!\d){year}(?!\d)", self._text))

    def has_doi(self, doi: str) -> bool:
        """Whole, and with its own punctuation, since a DOI that differs by a dot is another work's."""
        broken = r"\s{0,2}".join(map(re.escape, doi))
        return bool(re.search(rf"(?<!\d){broken}(?!(?:[-/_]\s?|[.(])?\w)", self._text, re.IGNORECASE))

    def has_title(self, title: str) -> bool:
        """A cover may print something else between a title and its subtitle."""
        parts = [part for part in _BETWEEN_PARTS.split(title) if _words(part)]
        return self.has(title) or (bool(parts) and all(map(self.has, parts)))

    def has_organisation(self, name: str) -> bool:
        """A body and its parent may be printed apart."""
        return self.has_title(name.replace(",", ";"))

    def has_person(self, name: str) -> bool:
        """The family name may come first, and the document may add initials."""
        words = _words(name)
        orders = [words[at:] + words[:at] for at in range(len(words))] if len(words) <= MAX_NAME_WORDS else []
        return self.has(name) or any(run.has(order) for run in self._names for order in orders)

    @cached_property
    def _names(self) -> tuple["_WordRun", "_WordRun"]:
        """A figure is put between names in a list, so that "Jo Ames, Al Best" does not hold an Al Ames."""
        words = _words(_NAME_BEFORE_ANOTHER.sub(r"\g<0> 0", self._text))
        return _WordRun(words), _WordRun([word for word in words if len(word) > 1 or word.isdigit()])


class _WordRun:
    """Words with nothing between them, since a PDF may break one in two, or print it with its letters apart."""

    def __init__(self, words: Sequence[str]) -> None:
        self._letters = "".join(words)
        self._edges = set(accumulate(map(len, words), initial=0))

    def has(self, words: Sequence[str]) -> bool:
        wanted, at = "".join(words), -1
        for _ in range(MAX_PLACES_TRIED if wanted else 0):
            if (at := self._letters.find(wanted, at + 1)) < 0:
                break
            if at in self._edges and at + len(wanted) in self._edges:
                return True
        return False


def _unaccented(text: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text))


def _words(text: str) -> list[str]:
    return _WORD.findall(_unaccented(text).casefold().translate(_PLAIN))
