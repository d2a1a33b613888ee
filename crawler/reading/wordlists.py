"""Loads the word lists and patterns that are kept in `data`, where a person can edit them."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from canon.authors import author_words
from canon.data_files import read_table

_FOLDER = Path(__file__).parent / "data"


@cache
def table(name: str) -> dict[str, Any]:
    return read_table(_FOLDER / f"{name}.toml") | (author_words() if name == "names" else {})


@cache
def words(name: str, key: str) -> frozenset[str]:
    """An entry that is written as words with spaces between them."""
    return frozenset(table(name)[key].split())


@cache
def pattern(name: str, key: str, template: str = r"\b(?:{})\b") -> re.Pattern[str]:
    """An entry that is a list of regular expressions, as one that matches any of them in any case."""
    return re.compile(template.replace("{}", "|".join(table(name)[key])), re.IGNORECASE)
