"""Splits text into sentences, with nltk's Punkt and no downloaded model."""

import re
import sys
import threading
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import TYPE_CHECKING, cast

from crawler.reading.wordlists import words

if TYPE_CHECKING:
    from nltk.tokenize.punkt import PunktSentenceTokenizer

# Punkt looks for a space after the stop, which Chinese and Japanese do not write.
_HARD_BREAK = re.compile(r"\n|(?<=[。！？])")
_IMPORTING = threading.Lock()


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
    punkt = _punkt_module()
    parameters = punkt.PunktParameters()
    parameters.abbrev_types = set(words("language", "abbreviations"))
    parameters.sent_starters = set(words("language", "sentence_starters"))
    return punkt.PunktSentenceTokenizer(parameters)


def _punkt_module() -> ModuleType:
    """Imports Punkt without running nltk's `__init__`, which loads scipy and scikit-learn: 2 s and 130 MB.

    Bare packages stand in meanwhile, and are then withdrawn, so that whoever wants all of nltk still gets it.
    """
    with _IMPORTING:
        if "nltk" in sys.modules:
            return import_module("nltk.tokenize.punkt")
        try:
            for package in ("nltk", "nltk.tokenize"):
                sys.modules[package] = module_from_spec(cast(ModuleSpec, find_spec(package)))
            return import_module("nltk.tokenize.punkt")
        finally:
            for name in [name for name in sys.modules.copy() if name.partition(".")[0] == "nltk"]:
                del sys.modules[name]
