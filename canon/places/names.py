"""How names are compared."""

from functools import cache
from pathlib import Path

from canon.data_files import read_lines
from canon.normalise import spaced

DATA = Path(__file__).parent / "data"

_IN_FULL = {
    "st": "saint",
    "sankt": "saint",
    "ste": "sainte",
    "mt": "mount",
    "ft": "fort",
    "ko": "koh",
    "harbor": "harbour",
    "&": "and",
    ".": "",
}


def key_of(name: str) -> str:
    """The same for every usual way to write a name: "St. Pölten" and "sankt-polten" have one key."""
    # Nearly a million names are indexed, and most need only the quick way.
    plain = name if name.isascii() and name.replace(" ", "").isalpha() else spaced(name)
    return " ".join(filter(None, [_IN_FULL.get(word, word) for word in plain.casefold().split()]))


@cache
def word_list(filename: str) -> frozenset[str]:
    return frozenset(key_of(" ".join(read_lines(DATA / filename))).split())
