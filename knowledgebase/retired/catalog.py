"""From the app `catalog`."""

from typing import NamedTuple


class KeywordPiece(NamedTuple):
    text: str
    role: str = ""
