"""Turning text into the words that the index holds. Resources and queries take the same path."""

import re
from functools import lru_cache
from pathlib import Path

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from canon.data_files import read_words
from canon.normalise import spaced

MAX_WORD_BYTES = 64

STOP_WORDS = read_words(Path(__file__).parent / "data" / "stop_words.txt")
_ABBREVIATIONS = read_words(Path(__file__).parent / "data" / "abbreviations.txt")

# Forms of one letter or digit, beyond those that Unicode itself equates.
_SAME_LETTERS = {
    "\N{GREEK SMALL LETTER FINAL SIGMA}": "\N{GREEK SMALL LETTER SIGMA}",
    "\N{ARABIC LETTER ALEF WASLA}": "\N{ARABIC LETTER ALEF}",
    "\N{ARABIC LETTER ALEF MAKSURA}": "\N{ARABIC LETTER YEH}",
    "\N{ARABIC LETTER FARSI YEH}": "\N{ARABIC LETTER YEH}",
    "\N{ARABIC LETTER KEHEH}": "\N{ARABIC LETTER KAF}",
    "\N{ARABIC LETTER TEH MARBUTA}": "\N{ARABIC LETTER HEH}",
    "\N{ARABIC LETTER AE}": "\N{ARABIC LETTER HEH}",
    "\N{ARABIC LETTER SUPERSCRIPT ALEF}": "",
    "\N{ARABIC TATWEEL}": "",
    **{chr(zero + digit): str(digit) for zero in (0x660, 0x6F0, 0x966) for digit in range(10)},
}
_OTHER_FORM = re.compile(f"[{''.join(_SAME_LETTERS)}]")
_SENTENCE_END = re.compile(r"[.!?؟।][\"”’)\]]{0,3}\s+|[。！？]|\n\s*\n")
_LAST_WORD = re.compile(r"(?<!\w)[^\W\d]{1,6}$")


def _lower_case_words() -> TextAnalyzerBuilder:
    return TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.remove_long(MAX_WORD_BYTES)).filter(Filter.lowercase())


# Both expect text that has been through `plain`.
ANALYSERS: dict[str, TextAnalyzer] = {
    "words": _lower_case_words().build(),
    "stems": _lower_case_words().filter(Filter.stemmer("english")).build(),
}
_TELLING = _lower_case_words().filter(Filter.custom_stopword([*STOP_WORDS])).filter(Filter.stemmer("english")).build()


def plain(text: str) -> str:
    """Without accents, and with one form for each letter."""
    if text.isascii() and text.isalnum():  # a single word, which a search asks about hundreds of times
        return f" {text} "
    words = spaced(text)
    return words if words.isascii() else _OTHER_FORM.sub(lambda letter: _SAME_LETTERS[letter[0]], words)


def sentences(text: str) -> list[str]:
    """A full stop ends one, unless it follows an initial or an abbreviation."""
    found, start = [], 0
    for end in _SENTENCE_END.finditer(text):
        last = _LAST_WORD.search(text, max(end.start() - 6, 0), end.start()) if end[0][0] == "." else None
        if not (last and (len(last[0]) == 1 or last[0].lower() in _ABBREVIATIONS)):
            found.append(text[start : end.start()])
            start = end.end()
    return [*found, text[start:]]


def words_of(text: str) -> list[str]:
    return ANALYSERS["words"].analyze(plain(text))


def stems_of(text: str) -> list[str]:
    """One for each of `words_of(text)`."""
    return ANALYSERS["stems"].analyze(plain(text))


def telling_stems(text: str) -> list[str]:
    """Without stop words and numbers."""
    return [word for word in _TELLING.analyze(plain(text)) if not word.isdigit()]


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    return "".join(stems_of(word))
