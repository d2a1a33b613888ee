"""Telling the place in a search from its other words."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from canon.places.countries import country_name
from canon.places.distance import box_around
from canon.places.entries import GazetteerEntry, Kind
from canon.places.gazetteer import gazetteer
from canon.places.names import key_of
from canon.places.outlines import Outline, Strip, continent_of, outline_named
from canon.places.place import Place
from canon.places.typed import meanings_of

IN_KM = 20  # around a town or landmark
NEAR_KM = 50
DISTRICT_MARGIN_KM = 10  # around its towns
SPARSE_DISTRICT_MARGIN_KM = 20
SPARSE_DISTRICT_TOWNS = 10
MAX_PLACE_WORDS = 12
MAX_NAMESAKES = 5  # that are offered
MAX_READINGS = 40

_PREPOSITIONS = {"in": IN_KM, "at": IN_KM, "on": IN_KM, "near": NEAR_KM, "around": NEAR_KM}
_OPERATOR = re.compile(r'(-[^\W\d]|site:|author:)[^"]*', re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class PlaceQuery:
    """Search for `words` within `radius_km` of the place's point, or else in its outline, region or country."""

    words: str
    phrase: str  # the rest of the query, such as "near innsbruck"
    place: Place
    radius_km: float | None = None
    outline: Outline | None = None
    entry: GazetteerEntry | None = None
    namesakes: tuple["PlaceQuery", ...] = ()  # the other readings of the phrase, the likeliest first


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
        if radius and not is_quoted and (readings := _readings(words, parts[position], name, radius)):
            return replace(readings[0], namesakes=tuple(readings[1:]))
    return None


def exact_phrase(reading: PlaceQuery) -> str:
    """Words that lead to this reading rather than its namesakes, such as "in Perth, Scotland". There may be none."""
    preposition, entry = reading.phrase.split()[0], reading.entry
    if not entry:
        return f"{preposition} {reading.place.name}, {_home_of(reading.outline)}".removesuffix(", ")
    country = continent_of(entry.country) if entry.kind == Kind.COUNTRY else country_name(entry.country)
    for wider in (entry.region, entry.district):
        name = ", ".join(filter(None, [entry.name, wider if wider != entry.name else "", country]))
        if meanings_of(name) == [entry]:
            return f"{preposition} {name}"
    name = f"{entry.name}, {entry.region or country}"
    return f"{preposition} {name}" if meanings_of(name)[:1] == [entry] else ""


def places_named(text: str) -> list[Place]:
    """What someone who types a name may mean: the likeliest place, and then the largest of its namesakes."""
    entries = meanings_of(text) or [entry for entry, _ in sorted(gazetteer().named(key_of(text)), key=lambda m: m[1])]
    distinct: dict[tuple[str, ...], Place] = {}
    for entry in entries:
        distinct.setdefault((entry.name, entry.region, entry.country), entry.place("search", 1.0))
    return list(distinct.values())[:MAX_NAMESAKES]


def _readings(words: str, preposition: str, name: str, radius_km: int) -> list[PlaceQuery]:
    phrase, readings = f"{preposition} {name}", []
    entries = meanings_of(name)[:MAX_READINGS]
    first, _, wider = name.partition(",")
    if (outline := outline_named(first)) and wider.strip().lower() in ("", _home_of(outline).lower()):
        readings.append(PlaceQuery(words, phrase, Place(outline.names[0], source="search"), outline=outline))
        areas = [entry for entry in entries if entry.kind <= Kind.DISTRICT and not wider]
        entries = [entry for entry in areas if outline.countries and entry.country not in outline.countries]
    for entry in entries:
        radius = radius_km if entry.kind >= Kind.TOWN else None
        outline = _district_outline(entry) if entry.kind == Kind.DISTRICT else None
        readings.append(PlaceQuery(words, phrase, entry.place("search", 1.0), radius, outline, entry))
    return readings


def _home_of(outline: Outline | None) -> str:
    """The country that an area lies in, if it is only one."""
    return country_name(*outline.countries) if outline and len(outline.countries) == 1 else ""


@lru_cache(maxsize=200)
def _district_outline(district: GazetteerEntry) -> Outline:
    if (listed := outline_named(district.name)) and district.country in listed.countries:
        return listed
    assert district.point
    around = gazetteer().towns_in(box_around(*district.point, district.reach_km))
    points = [town.point for town in around if town.point and town.district == district.name]
    margin = DISTRICT_MARGIN_KM if len(points) >= SPARSE_DISTRICT_TOWNS else SPARSE_DISTRICT_MARGIN_KM
    # Spokes from its middle follow a county's bays and arms, and take in the cities that it surrounds.
    ends = {(round(point.lat, 1), round(point.lon, 1)): point for point in (district.point, *points)}
    strip = Strip(margin, tuple(point for end in ends.values() for point in (end, district.point)))
    return Outline((district.name,), frozenset([district.country]), (strip,))
