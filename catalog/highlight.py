"""Highlights stretches of a text: a query's words in search results, and keywords on the review screen."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

from django.utils.safestring import SafeString


class Piece(NamedTuple):
    text: str
    marked: bool | str = False  # for a keyword, its role

    @property
    def role(self) -> str:
        return self.marked if isinstance(self.marked, str) else ""


Passage = list[Piece]
"""Plain text in pieces. Only `as_html` makes markup of it."""


def highlight(text: str, marks: Iterable[tuple[int, int, bool | str]], start: int, end: int) -> Passage:
    """The text from `start` to `end`. Marks come in order, each as its start, its end and Piece's `marked`."""
    pieces = []
    for mark_start, mark_end, marked in marks:
        if start <= mark_start and mark_end <= end:
            pieces += [Piece(text[start:mark_start]), Piece(text[mark_start:mark_end], marked)]
            start = mark_end
    return [piece for piece in (*pieces, Piece(text[start:end])) if piece.text]


def is_marked(passage: Passage) -> bool:
    return any(piece.marked for piece in passage)


def as_html(passage: Passage) -> SafeString:
    return SafeString("".join(map(_piece_as_html, passage)))


def _piece_as_html(piece: Piece) -> str:
    if not piece.marked:
        return escape(piece.text)
    role = escape(piece.role)
    attributes = f' class="{role}" title="{role.capitalize()} keyword"' if role else ""
    return f"<mark{attributes}>{escape(piece.text)}</mark>"
