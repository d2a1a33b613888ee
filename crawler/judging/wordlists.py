"""Loads the word lists that are kept in `data`, where a person can edit them."""

from functools import cache
from pathlib import Path

from canon.data_files import read_words


@cache
def word_list(name: str) -> frozenset[str]:
    return read_words(Path(__file__).parent / "data" / f"{name}.txt")
