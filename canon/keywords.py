"""Finding a topic's keywords in text.

Whole words match, whatever their case, accents, hyphens, line breaks or plural. Nothing is stemmed further.
"""

from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    CORE = "core"
    SUBJECT = "subject"
    EXCLUDE = "exclude"


@dataclass(frozen=True, slots=True)
class Term:
    """A keyword, with the other ways to write it."""

    text: str
    role: Role = Role.SUBJECT
    aliases: tuple[str, ...] = ()
    capitals_only: bool = False  # its acronyms, the spellings written all in capitals, match only in capitals
