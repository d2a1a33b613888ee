"""The names that other programs, and people, have for our columns, types and roles. They are in data/names.toml."""

import re
from functools import cache
from pathlib import Path

from canon.data_files import read_table
from catalog.fields import PLAIN_FIELDS


def meaning(section: str, name: str) -> str | None:
    """Our word for a name, whatever its letter case, spaces and punctuation."""
    return _meanings(section).get(_squeezed(name))


def our_names(section: str) -> set[str]:
    return set(_meanings(section).values())


def preference(section: str, name: str) -> int:
    """Lower for the better of two names that mean the same."""
    return list(_meanings(section)).index(_squeezed(name))


@cache
def _meanings(section: str) -> dict[str, str]:
    names = read_table(Path(__file__).parent / "data" / "names.toml")[section]
    if section == "columns":  # a field needs a line in the file only if it has other names
        names = names | {field.name: [] for field in PLAIN_FIELDS if field.name not in names}
    return {_squeezed(name): ours for ours, theirs in names.items() for name in _all(ours, theirs)}


def _all(ours: str, theirs: list[str]) -> list[str]:
    return theirs if ours in theirs else [ours, *theirs]


def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())
