"""Stems in languages other than English. Each is tagged with its language, as in "de:haus"."""

import unicodedata
from functools import cache, lru_cache

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from catalog.search.words import words_of

STEMMERS = {
    "ar": "arabic",
    "da": "danish",
    "de": "german",
    "el": "greek",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hu": "hungarian",
    "it": "italian",
    "nl": "dutch",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sv": "swedish",
    "ta": "tamil",
    "tr": "turkish",
    **dict.fromkeys(("no", "nb", "nn"), "norwegian"),
}
_WORD = r"[\p{L}\p{M}\p{N}]+"
_WORDS = TextAnalyzerBuilder(Tokenizer.regex(_WORD)).build()


def stemmed_language(tag: str) -> str:
    """The "pt" of "pt-BR", or nothing if the language is English or has no stemmer."""
    code = tag.lower().replace("_", "-").partition("-")[0]
    return code if code in STEMMERS else ""


def written_words(text: str) -> list[str]:
    """With their accents, which stemmers need."""
    return _WORDS.analyze(unicodedata.normalize("NFKC", text).replace("\xad", ""))


@lru_cache(maxsize=50_000)
def native_stem(word: str, language: str) -> str:
    if language == "tr":
        word = word.replace("I", "ı").replace("İ", "i")
    stems = _stemmer(language).analyze(word.lower().replace("ё", "е"))
    return f"{language}:{''.join(words_of(''.join(stems)))}"


@cache
def _stemmer(language: str) -> TextAnalyzer:
    return TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.stemmer(STEMMERS[language])).build()
