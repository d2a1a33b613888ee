"""The singular and plural of English nouns, given in lower case. Nothing else is stemmed."""

import re
from functools import cache, lru_cache
from pathlib import Path

from canon.data_files import read_lines

_SINGULAR_ALREADY = re.compile(r"(?:ss|us|is|[^s])$|^.{,3}$")
_TAKES_ES = re.compile(r"(?:ss|x|zz|sh|ch|o)es$")
_CONSONANT_Y = re.compile(r"[^aeiou]y$")


@cache
def _irregular() -> tuple[dict[str, tuple[str, ...]], dict[str, tuple[str, ...]]]:
    """For whole words, and for the ends of compounds: each form, with all its noun's forms, the singular first."""
    words: dict[str, tuple[str, ...]] = {}
    endings: dict[str, tuple[str, ...]] = {}
    for line in read_lines(Path(__file__).parent / "data" / "plurals.txt"):
        forms = tuple(line.removeprefix("-").split())
        table = endings if line.startswith("-") else words
        table.update({form: forms for form in forms if form not in table})
    return words, endings


def _listed_forms(word: str) -> tuple[str, ...]:
    words, endings = _irregular()
    if word in words:
        return words[word]
    for cut in range(max(0, len(word) - 12), len(word) - 2):
        if forms := endings.get(word[cut:]):
            return tuple(word[:cut] + form for form in forms)
    return ()


@lru_cache(maxsize=50_000)
def singular(word: str) -> str:
    if listed := _listed_forms(word):
        return listed[0]
    if _SINGULAR_ALREADY.search(word):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    shorter = word[:-2] if _TAKES_ES.search(word) else word[:-1]
    return next(iter(_listed_forms(shorter)), shorter)


def numbers(word: str) -> set[str]:
    """The word in the singular and in the plural, whichever it is given in."""
    one = singular(word)
    if listed := _listed_forms(one):
        return {word, *listed}
    if len(one) < 3 or not (one.isascii() and one.isalpha()):
        return {word, one}
    if _CONSONANT_Y.search(one):
        plurals = [one[:-1] + "ies"]
    elif one.endswith("sis"):
        plurals = [one[:-2] + "es"]
    elif one.endswith(("s", "x", "z", "sh")):
        plurals = [one + "es"]
    else:
        plurals = [one + "s", one + "es"] if one.endswith(("o", "ch")) else [one + "s"]
    return {word, one, *(plural for plural in plurals if not _listed_forms(plural))}
