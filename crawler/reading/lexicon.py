"""Knows given names, ordinary words and places, whatever their case and accents."""

from functools import cache
from pathlib import Path

from crawler.reading.text import squeezed

FOLDER = Path(__file__).parent / "data" / "lexicon"


def is_given_name(word: str) -> bool:
    return squeezed(word.partition("-")[0]) in _listed("given_names")


def is_ordinary(word: str) -> bool:
    """Whether a dictionary has the word, or each part of it if it has hyphens."""
    return all(squeezed(part) in _listed("ordinary_words") for part in word.split("-"))


def is_only_a_word(word: str) -> bool:
    """Whether the word is ordinary and, unlike "Baker" or "Rose", not known as a name."""
    parts = word.split("-")
    return is_ordinary(word) and not any(is_given_name(p) or squeezed(p) in _listed("family_names") for p in parts)


def is_place(name: str) -> bool:
    """Whether several words are the name of a large city, a state or a country, as "Santa Clara" is."""
    return squeezed(name) in _listed("places")


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset((FOLDER / f"{name}.txt").read_text(encoding="utf-8").partition("\n")[2].split())
