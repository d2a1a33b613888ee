"""The part of a resource's text that a moderator is shown, with its keywords highlighted."""

from functools import lru_cache

from canon.keywords import Matcher, Term
from catalog.highlight import Passage, Piece, highlight

OPENING_CHARS = 12_000  # shown whole
SEARCHED_CHARS = 150_000
MAX_PASSAGES = 25  # after the opening, only the surroundings of keywords are shown
PASSAGE_CHARS = 160  # on each side of a keyword
GAP = "\n\n[…]\n\n"


def highlighted(text: str, terms: tuple[Term, ...]) -> Passage:
    spans = list(_matcher(terms).spans(text[:SEARCHED_CHARS])) if terms else []
    spans = spans[: sum(span.end <= OPENING_CHARS for span in spans) + MAX_PASSAGES]
    stretches = [[0, OPENING_CHARS]]
    for span in spans:
        if span.start - PASSAGE_CHARS > stretches[-1][1]:
            stretches.append([span.start - PASSAGE_CHARS, 0])
        stretches[-1][1] = max(stretches[-1][1], span.end + PASSAGE_CHARS)
    marks = [(span.start, span.end, span.term.role.value) for span in spans]
    pieces = []
    for start, end in stretches:
        pieces += highlight(text, marks, start, end) + ([Piece(GAP)] if end < len(text) else [])
    return pieces


@lru_cache(maxsize=8)
def _matcher(terms: tuple[Term, ...]) -> Matcher:
    return Matcher(terms)
