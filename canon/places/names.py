"""How names are compared."""

from functools import cache
from pathlib import Path

from canon.spelling import spaced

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


def data_lines(filename: str) -> list[str]:
    lines = (DATA / filename).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


@cache
def word_list(filename: str) -> frozenset[str]:
    return frozenset(key_of(" ".join(data_lines(filename))).split())
