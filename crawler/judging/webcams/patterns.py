"""The named patterns of data/patterns.toml."""

import re
from functools import cache
from pathlib import Path

from canon.data_files import read_table

DATA = Path(__file__).parent / "data"


def found(name: str, text: str) -> str:
    """The first piece of a text that the named pattern matches, in lower case, or an empty string."""
    match = _patterns()[name].search(text.lower())
    return match[0] if match else ""


def count(name: str, text: str) -> int:
    return sum(1 for _ in _patterns()[name].finditer(text.lower()))


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    lists = read_table(DATA / "patterns.toml")
    return {name: re.compile("|".join(parts)) for name, parts in lists.items()}
