"""Reads typed values out of TOML tables, and names the key when one is wrong."""

from collections.abc import Callable, Collection, Iterator
from difflib import get_close_matches
from typing import Any, TypeVar

T = TypeVar("T")

_KINDS = {str: "text in quotes", int: "a whole number", bool: "true or false", list: "a list", dict: "a table"}


class TopicFileError(Exception):
    """The message names the key, and what to do about it."""


class TomlTable:
    def __init__(self, values: object, path: str, known: Collection[str]) -> None:
        self.path = path
        self._values = typed(values, dict, path)
        for key in self._values.keys() - set(known):
            guess = get_close_matches(key.lower(), known, n=1)
            advice = f"Did you mean “{guess[0]}”?" if guess else f"The keys here are {', '.join(known)}."
            if path and not guess:
                advice += " A key of the whole topic must come before the first [heading]."
            raise TopicFileError(f"{self.name(key)}: there is no such key. {advice}")

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def name(self, key: str) -> str:
        return f"{self.path}.{key}" if self.path else key

    def get(self, key: str, kind: type[T], default: T) -> T:
        return typed(self._values.get(key, default), kind, self.name(key))

    def required(self, key: str) -> str:
        if value := self.get(key, str, "").strip():
            return value
        raise TopicFileError(f"{self.name(key)}: this key is needed, and must not be empty.")

    def table(self, key: str, known: Collection[str]) -> "TomlTable":
        return TomlTable(self._values.get(key, {}), self.name(key), known)

    def items(self, key: str) -> Iterator[tuple[str, object]]:
        """Each item of a list, with its name. People count from 1."""
        for number, item in enumerate(self.get(key, list, []), 1):
            yield f"{self.name(key)}[{number}]", item

    def texts(self, key: str, tidy: Callable[[str], str] = str) -> list[str]:
        """A list of texts, less blanks and repeats. `tidy` may raise ValueError."""
        tidied = []
        for name, item in self.items(key):
            try:
                tidied += [tidy(text)] if (text := " ".join(typed(item, str, name).split())) else []
            except ValueError as error:
                raise TopicFileError(f"{name}: {error}") from None
        return list(dict.fromkeys(tidied))


def typed(value: Any, kind: type[T], name: str) -> T:
    if type(value) is not kind:
        raise TopicFileError(f"{name}: this must be {_KINDS[kind]}, not {repr(value)[:60]}.")
    return value
