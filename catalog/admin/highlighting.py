"""A resource's text, cut into pieces so that a template can mark the keywords."""

from functools import lru_cache
from typing import NamedTuple

from canon.keywords import Matcher, Term

OPENING_CHARS = 12_000  # shown whole
SEARCHED_CHARS = 150_000
MAX_PASSAGES = 25  # after the opening, only the surroundings of keywords are shown
PASSAGE_CHARS = 160  # on each side of a keyword
GAP = "\n\n[…]\n\n"


class Piece(NamedTuple):
    text: str
    role: str = ""  # the keyword's, if it is one


def highlighted(text: str, terms: tuple[Term, ...]) -> list[Piece]:
    pieces = []
    shown_to, reach, passages = 0, OPENING_CHARS, 0
    for span in _matcher(terms).spans(text[:SEARCHED_CHARS]) if terms else ():
        if span.end > OPENING_CHARS and (passages := passages + 1) > MAX_PASSAGES:
            break
        if span.start - PASSAGE_CHARS > reach:
            pieces.append(Piece(text[shown_to:reach] + GAP))
            shown_to = span.start - PASSAGE_CHARS
        pieces += [Piece(text[shown_to : span.start]), Piece(text[span.start : span.end], span.term.role.value)]
        shown_to, reach = span.end, max(reach, span.end + PASSAGE_CHARS)
    pieces.append(Piece(text[shown_to:reach] + (GAP if len(text) > reach else "")))
    return [piece for piece in pieces if piece.text]


@lru_cache(maxsize=8)
def _matcher(terms: tuple[Term, ...]) -> Matcher:
    return Matcher(terms)
