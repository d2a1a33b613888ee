"""Splits text into sentences, with nltk's Punkt and no downloaded model."""

import re
from functools import cache
from typing import TYPE_CHECKING

from crawler.reading.wordlists import words

if TYPE_CHECKING:
    from nltk.tokenize.punkt import PunktSentenceTokenizer

# Punkt looks for a space after the stop, which Chinese and Japanese do not write.
_HARD_BREAK = re.compile(r"\n|(?<=[。！？])")


def sentences(text: str) -> list[str]:
    """The sentences in order. None runs on from one line to the next, since each line is a paragraph."""
    found: list[str] = []
    for line in _HARD_BREAK.split(text):
        for number, piece in enumerate(_punkt().tokenize(line.strip())):
            # What goes on in lower case, or with a figure after "No.", follows an abbreviation that is not listed.
            if number and (piece[0].islower() or (piece[0].isdigit() and found[-1].endswith(("No.", "no.")))):
                found[-1] += " " + piece
            else:
                found.append(piece)
    return found


@cache
def _punkt() -> "PunktSentenceTokenizer":
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = set(words("language", "abbreviations"))
    parameters.sent_starters = set(words("language", "sentence_starters"))
    return PunktSentenceTokenizer(parameters)
