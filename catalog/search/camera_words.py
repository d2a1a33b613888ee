"""The words of a query that ask for cameras, as in "live cams", and so are not looked for in the text."""

import re
from dataclasses import dataclass

from tantivy import Query

from canon.places.query import may_name_a_place
from catalog.models import Camera, Topic
from catalog.search.matching import any_of, term
from catalog.search.words import STOP_WORDS

_STATES = (Camera.State.LIVE, Camera.State.STALE, Camera.State.OFFLINE)
_OPERATORS = frozenset({"AND", "OR", "NOT"})
_PUNCTUATION = ",.;!?"
# A phrase, a bracket, an operator with its value, and "web cam" are each one piece.
_PIECE = re.compile(
    r'(?:-?(?:site|author): ?|-)?(?:["“„«][^"“”»]*["“”»]|\([^()]*\)|web (?=cam(?:era)?s?\b)\S+|\S+)', re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class CameraWords:
    rest: str  # what is left to look for
    taken: tuple[str, ...] = ()  # as they were typed
    states: tuple[str, ...] = ()  # any of which will do

    @property
    def limits(self) -> list[Query]:
        return [any_of(term("state", state) for state in self.states)] if self.states else []


def camera_words(topic: Topic, text: str, literal: bool = False) -> CameraWords:
    """Give it the query without its place, which may be Live Oak. A query with AND, OR or NOT is left whole."""
    pieces = _PIECE.findall(text) if topic.shows_cameras and not literal else []
    taken = tuple(piece for piece in pieces if _is_camera_word(topic, piece))
    if not taken or _OPERATORS.intersection(pieces):
        return CameraWords(text)
    rest = [piece for piece in pieces if piece not in taken]
    only_stop_words = STOP_WORDS.issuperset(filter(None, (piece.lower().strip(_PUNCTUATION) for piece in rest)))
    states = dict.fromkeys(state for piece in taken if (state := _state(topic, piece)))
    return CameraWords("" if only_stop_words else " ".join(rest), taken, tuple(states))


def with_place_last(topic: Topic, text: str) -> str:
    """A place is read from the end of a query, so "ski in Tyrol live" becomes "live ski in Tyrol"."""
    pieces = _PIECE.findall(text) if topic.shows_cameras else []
    end = len(pieces)
    while end and _is_camera_word(topic, pieces[end - 1]):
        end -= 1
    if end == len(pieces) or not may_name_a_place(" ".join(pieces[:end])):
        return text
    return " ".join(pieces[end:] + pieces[:end])


def without_states(topic: Topic, text: str) -> str:
    return " ".join(piece for piece in _PIECE.findall(text) if not _state(topic, piece))


def _is_camera_word(topic: Topic, piece: str) -> bool:
    return _closed(piece) in topic.traits.generic_words or bool(_state(topic, piece))


def _state(topic: Topic, piece: str) -> str:
    """That of "live", "live-cam" or "livecams"."""
    word, endings = _closed(piece), ("", *topic.traits.generic_words)
    return next((s.value for s in _STATES if word.startswith(s) and word.removeprefix(s) in endings), "")


def _closed(piece: str) -> str:
    return re.sub(r"(?<=\w)[ -]", "", piece.lower().strip(_PUNCTUATION))
