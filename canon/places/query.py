"""Telling the place in a search from its other words."""

import re
from dataclasses import dataclass

from canon.places.candidates import PlaceCandidate
from canon.places.entries import Kind, Naming
from canon.places.finder import rank
from canon.places.gazetteer import gazetteer
from canon.places.mentions import Passage, mentions_in, words_of
from canon.places.names import key_of
from canon.places.place import Place

IN_KM = 20  # around a town or landmark
NEAR_KM = 50
DISTRICT_KM = 80  # around its largest town
MAX_PLACE_WORDS = 8
MAX_NAMESAKES = 5
MIN_SCORE = 3.0
MIN_SCORE_FOR_A_WORD = 5.5

_PREPOSITIONS = {"in": IN_KM, "at": IN_KM, "on": IN_KM, "near": NEAR_KM, "around": NEAR_KM}
_OPERATOR = re.compile(r'(-[^\W\d]|site:|author:)[^"]*', re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class PlaceQuery:
    """Search for `words` within `radius_km` of the place's point or, with no radius, in its region or else country."""

    words: str
    phrase: str  # the rest of the query, such as "near innsbruck"
    place: Place
    radius_km: float | None = None


def may_name_a_place(query: str) -> bool:
    """A quick test, which needs no gazetteer."""
    return not _PREPOSITIONS.keys().isdisjoint(query.lower().split()[:-1])


def split_query(query: str) -> PlaceQuery | None:
    """Read "harbour in Norway" or "ski near Innsbruck, Austria". None if the query does not end in a known place."""
    parts, operators = query.split(), list[str]()
    while parts and _OPERATOR.fullmatch(parts[-1]):
        operators.insert(0, parts.pop())
    for position in range(max(0, len(parts) - 1 - MAX_PLACE_WORDS), len(parts) - 1):
        radius = _PREPOSITIONS.get(parts[position].lower())
        words, name = " ".join(parts[:position] + operators), " ".join(parts[position + 1 :])
        is_quoted = words.count('"') % 2 or '"' in name
        if radius and not is_quoted and (best := _whole_name(name)):
            return PlaceQuery(
                words, f"{parts[position]} {name}", best.entry.place("search", 1.0), _radius(best, radius)
            )
    return None


def places_named(text: str) -> list[Place]:
    """What someone who types a name may mean: the likeliest place, and then the largest of its namesakes."""
    best = _whole_name(" ".join(map(_capitalised, text.split())))
    namesakes = sorted(gazetteer().named(key_of(text)), key=lambda meaning: meaning[1])  # those so named today first
    entries = [*([best.entry] if best else []), *(entry for entry, _ in namesakes)]
    distinct: dict[tuple[str, ...], Place] = {}
    for entry in entries:
        distinct.setdefault((entry.name, entry.region, entry.country), entry.place("search", 1.0))
    return list(distinct.values())[:MAX_NAMESAKES]


def _radius(best: PlaceCandidate, asked: int) -> float | None:
    if best.is_area:
        return None
    return DISTRICT_KM if best.entry.kind == Kind.DISTRICT else asked


def _whole_name(text: str) -> PlaceCandidate | None:
    """The place that a text names, if every word of it is part of a name. People search without capitals."""
    index = gazetteer()
    for written in (text, text.partition(" ")[2] if text.lower().startswith("the ") else ""):
        passage = Passage(" ".join(["in", *map(_capitalised, written.split())]), "search")
        mentions = [mention for mention in mentions_in(passage, index) if not mention.is_nested]
        if mentions and sum(mention.end - mention.start for mention in mentions) == len(words_of(written)):
            first = next((c for c in rank(mentions, index, {}) if c.mention is mentions[0]), None)
            if first and _is_meant(first, typed_as_name=written[0].isupper()):
                return first
    return None


def _is_meant(first: PlaceCandidate, typed_as_name: bool) -> bool:
    if first.naming is Naming.ABBREVIATION:
        return typed_as_name or (first.entry.country in ("GB", "US") and first.entry.kind == Kind.COUNTRY)
    # "in spring" is a season, though there is a town of that name; "in rome" is not in doubt.
    is_word = not typed_as_name and gazetteer().ordinariness(first.mention.key) > 0
    return first.score >= (MIN_SCORE_FOR_A_WORD if is_word else MIN_SCORE)


def _capitalised(word: str) -> str:
    return (
        word.upper() if len(word.strip(",.")) == 2 and word.lower() not in ("st", "mt") else word[0].upper() + word[1:]
    )
