"""What the readers of every format give, and how they refuse."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

MAX_QUOTED_CHARS = 60


class BadFile(ValueError):
    """The file as a whole cannot be used. The message tells a curator why, and what to do."""


class BadValue(ValueError):
    """One row cannot be used. The message tells a curator why."""


class RowNumber(int):
    """Counts a table's rows as a spreadsheet does. A plain number counts a file's lines, and a row may have several."""


def unit_of(number: int) -> str:
    return "Row" if isinstance(number, RowNumber) else "Line"


@dataclass(frozen=True, slots=True)
class BadRow:
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{unit_of(self.line)} {self.line}: {self.cause}"


@dataclass(frozen=True, slots=True)
class Row:
    """A record, not yet checked, and its row or the line on which it starts."""

    line: int
    values: Mapping[str, Any]
    remarks: Sequence[BadRow] = ()  # about what the reader passed over


def quoted(value: object) -> str:
    """A value as a message shows it: short, on one line, and with nothing that a terminal would obey."""
    text = str(value)
    shown = "".join(character if character.isprintable() else " " for character in text[:MAX_QUOTED_CHARS])
    return f"“{shown}{'…' if len(text) > MAX_QUOTED_CHARS else ''}”"
