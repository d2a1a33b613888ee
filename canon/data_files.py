"""Reads the word lists and tables that are kept beside the code, where a person can edit them."""

import tomllib
from pathlib import Path
from typing import Any


def read_lines(path: Path) -> list[str]:
    """The lines that are neither blank nor comments."""
    lines = map(str.strip, path.read_text(encoding="utf-8").splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def read_words(path: Path) -> frozenset[str]:
    return frozenset(word for line in read_lines(path) for word in line.split())


def read_table(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))
