"""Reading what was typed in the search box. Any text is a valid query."""

import re
from dataclasses import dataclass
from itertools import islice

from canon.urls import BadUrl, site_of, typed_address
from catalog.search.request import MAX_QUERY_WORDS
from catalog.search.words import words_of

_QUOTES = str.maketrans(dict.fromkeys("“”„«»", '"'))
_PIECE = re.compile(
    r'(?P<minus>(?<!\S)-(?=[^\W\d]|"))?(?:(?P<field>site|author): ?)?(?:"(?P<quoted>[^"]*)"|(?P<bare>[^\s"]+))', re.I
)


@dataclass(frozen=True, slots=True)
class Condition:
    """Something that every result must meet or, if it is excluded, must not."""

    kind: str  # "phrase", "site" or "author"
    words: tuple[str, ...]
    excluded: bool


@dataclass(frozen=True, slots=True)
class ParsedQuery:
    words: tuple[str, ...]  # those that stand loose, in order
    conditions: tuple[Condition, ...]
    prose: str  # the loose and quoted words as they were typed


def parse(text: str) -> ParsedQuery:
    """Words past the limit are left out. A minus before a number, as in "-20 °C", excludes nothing."""
    loose: list[str] = []
    conditions, prose = [], []
    room = MAX_QUERY_WORDS
    for piece in islice(_PIECE.finditer(text.translate(_QUOTES)), 2 * MAX_QUERY_WORDS):
        kind = (piece["field"] or "phrase").casefold()
        value = piece["bare"] or piece["quoted"]
        words = ([_site(value)] if kind == "site" else words_of(value))[:room]
        room -= len(words)
        if words and not (piece["minus"] or piece["field"]):
            prose.append(value)
        if not (piece["minus"] or piece["field"] or piece["quoted"]):
            loose += words
        elif words:
            conditions.append(Condition(kind, tuple(words), excluded=bool(piece["minus"])))
    return ParsedQuery(tuple(loose), tuple(dict.fromkeys(conditions)), " ".join(prose))


def _site(value: str) -> str:
    name = value.strip("*.,;").lower()
    try:
        return site_of(typed_address(name))
    except BadUrl:
        return name  # an ending such as "edu"
