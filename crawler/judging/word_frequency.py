"""How a language is ordinarily used, which is what tells a topic's words from words such as "time" and "world"."""

from functools import cached_property

from resiliparse.parse.lang import detect_fast
from wordfreq import available_languages, get_frequency_dict

from canon.plurals import numbers, singular
from crawler.judging.wordlists import word_list

RAREST = 1e-6  # the share of running text given to a word that the lists lack
FUNCTION_WORD = 5e-4  # beyond English, words commoner than this serve as stop words
COMMON_VERB = 2e-5
SAMPLE_CHARS = 5_000


def language_of(sample: str) -> str:
    """English stands in for a language that has no list of words."""
    language: str = detect_fast(sample[:SAMPLE_CHARS])[0]
    return language if language in available_languages("small") else "en"


def shares_in(language: str) -> dict[str, float]:
    """The share of running text that each of its common words makes up."""
    return get_frequency_dict(language, "small")


class WordFrequencies:
    """Knows the language of a sample text. Words are given in lower case."""

    def __init__(self, sample: str) -> None:
        self._language = language_of(sample)
        self._shares = shares_in(self._language)

    def share(self, word: str) -> float:
        """The share of ordinary text that this word makes up, singular or plural; for a compound, its rarest part."""
        return min(max(RAREST, self._total(*numbers(part))) for part in word.split("-"))

    def is_stop_word(self, word: str) -> bool:
        if word in self._stop_words or len(word) < 2 or not word[0].isalpha():
            return True
        is_common_verb = self._is_participle(word) and self._total(word) > COMMON_VERB
        return is_common_verb or self._is_adverb(word)

    def can_end_phrase(self, word: str) -> bool:
        """Keywords name things: "reclaimed wood" is one, and neither "wood reclaimed" nor "reclaim" is."""
        return not (self._is_participle(word) or self._is_verb(word))

    def _is_verb(self, word: str) -> bool:
        """Whether it is mostly met in the past tense. "Rated" says nothing about "rat", since there is "rate"."""
        stem = singular(word)
        past = f"{stem}d" if stem.endswith("e") else "" if self._total(f"{stem}e") else f"{stem}ed"
        return self._language == "en" and self._total(past) > 1.5 * self._total(*numbers(word))

    def _is_participle(self, word: str) -> bool:
        is_past = word.endswith("ed") and not word.endswith("eed") and len(word) > 3
        return self._language == "en" and is_past and self._total(f"{word}s") < self._total(word) / 20 + RAREST

    def _is_adverb(self, word: str) -> bool:
        if self._language != "en" or not word.endswith("ly") or self._total(f"{word[:-1]}ies", f"{word}'s"):
            return False
        return self._total(word[:-2], f"{word[:-3]}y", f"{word[:-1]}e", word[:-4]) > 0 and len(word) > 5

    def _total(self, *words: str) -> float:
        return sum(self._shares.get(word, 0.0) for word in words)

    @cached_property
    def _stop_words(self) -> frozenset[str]:
        if self._language == "en":
            return word_list("stop_words") | word_list("filler_words")
        return word_list("stop_words") | {word for word, share in self._shares.items() if share > FUNCTION_WORD}
