"""Turning text into the words that the index holds. Resources and queries take the same path."""

from functools import lru_cache
from pathlib import Path

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from canon.data_files import read_words
from canon.normalise import spaced

MAX_WORD_BYTES = 64

STOP_WORDS = read_words(Path(__file__).parent / "data" / "stop_words.txt")


def _lower_case_words() -> TextAnalyzerBuilder:
    return TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.remove_long(MAX_WORD_BYTES)).filter(Filter.lowercase())


# Both expect text that `spaced` has freed of accents.
ANALYSERS: dict[str, TextAnalyzer] = {
    "words": _lower_case_words().build(),
    "stems": _lower_case_words().filter(Filter.stemmer("english")).build(),
}
_TELLING = _lower_case_words().filter(Filter.custom_stopword([*STOP_WORDS])).filter(Filter.stemmer("english")).build()


def words_of(text: str) -> list[str]:
    return ANALYSERS["words"].analyze(spaced(text))


def stems_of(text: str) -> list[str]:
    """One for each of `words_of(text)`."""
    return ANALYSERS["stems"].analyze(spaced(text))


def telling_stems(text: str) -> list[str]:
    """Without stop words and numbers."""
    return [word for word in _TELLING.analyze(spaced(text)) if not word.isdigit()]


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    return "".join(stems_of(word))
