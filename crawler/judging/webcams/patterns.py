"""The named patterns of data/patterns.toml."""

import re
import tomllib
from functools import cache
from pathlib import Path

DATA = Path(__file__).parent / "data"


def found(name: str, text: str) -> str:
    """The first piece of a text that the named pattern matches, in lower case, or an empty string."""
    match = _patterns()[name].search(text.lower())
    return match[0] if match else ""


def count(name: str, text: str) -> int:
    return sum(1 for _ in _patterns()[name].finditer(text.lower()))


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    lists = tomllib.loads((DATA / "patterns.toml").read_text(encoding="utf-8"))
    return {name: re.compile("|".join(parts)) for name, parts in lists.items()}
