"""Decides what kind of publication a document is, by weighing the signs listed in types.toml."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cache

from canon.publications import PublicationType
from crawler.reading.bibliography import FRONT_CHARS
from crawler.reading.document import Document
from crawler.reading.text import ends_sentence
from crawler.reading.wordlists import table

_WEIGHTS = {"usual": 1.5, "address": 2, "publisher": 2, "front": 2, "declared": 4, "title": 3}
_MAX_FRONT_LINE_CHARS = 160
_MAX_SIGNS_COUNTED = 3
# Each of these is a more exact name for the other: a webinar is published as a video or as slides.
_REFINES = {
    PublicationType.WEBINAR: {PublicationType.VIDEO, PublicationType.PRESENTATION},
    PublicationType.MAGAZINE: {PublicationType.NEWSPAPER},
}
# Slides, posters and tables are what they are, whichever report or conference they mention.
_TOLD_BY_FORM = {PublicationType.PRESENTATION, PublicationType.DATA_SET, PublicationType.POSTER}


def declared_type(statements: Collection[str]) -> PublicationType | None:
    """The type that a page's metadata names, given its types and the names of its meta tags."""
    for name, rule in table("types").items():
        kind = PublicationType(name)
        if any(said in rule.get("tags", ()) or _signs(kind, "declared").fullmatch(said) for said in statements):
            return kind
    return None


def type_of(document: Document, usual: PublicationType, declared: PublicationType | None = None) -> PublicationType:
    """The best supported type. With no evidence it is the one that is usual for the document's format."""
    scores = _evidence(document)
    best = usual
    if usual not in _TOLD_BY_FORM:
        scores[usual] = scores.get(usual, 0) + _WEIGHTS["usual"]
        if declared:
            scores[declared] += _WEIGHTS["declared"]
        best = max(scores, key=scores.__getitem__)
    return next((exact for exact, loose in _REFINES.items() if best in loose and scores[exact]), best)


def _evidence(document: Document) -> dict[PublicationType, float]:
    opening = [] if document.format == "html" else document.text[:FRONT_CHARS].split("\n")
    places = {
        "title": document.title,
        "publisher": document.publisher,
        "address": document.url,
        "front": "\n".join(
            line for line in opening if len(line) <= _MAX_FRONT_LINE_CHARS * (1 if ends_sentence(line) else 3)
        ),
    }
    scores: dict[PublicationType, float] = {}
    for kind in map(PublicationType, table("types")):
        signs = Counter(
            {
                place: len({sign.lastindex for sign in _signs(kind, place).finditer(text)})
                for place, text in places.items()
            }
        )
        scores[kind] = sum(_WEIGHTS[place] * min(count, _MAX_SIGNS_COUNTED) for place, count in signs.items())
    if document.doi and document.abstract:
        scores[PublicationType.JOURNAL_ARTICLE] += _WEIGHTS["front"]
    elif document.abstract and document.pages and document.type is not PublicationType.REPORT:  # it has no cover
        scores[PublicationType.JOURNAL_ARTICLE] += _WEIGHTS["usual"] + 0.1 * (document.pages <= 40)
    return scores


@cache
def _signs(kind: PublicationType, place: str) -> re.Pattern[str]:
    """One pattern with a group for each sign, so that a sign that is repeated can be counted once."""
    signs = "|".join(f"({sign})" for sign in table("types")[kind.value].get(place, ["(?!)"]))
    is_words = place not in ("address", "declared")
    return re.compile(rf"(?<!\w)(?:{signs})(?![^\W\d])" if is_words else signs, re.IGNORECASE | re.MULTILINE)
