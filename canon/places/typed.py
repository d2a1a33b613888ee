"""What someone means who types nothing but the name of a place."""

from canon.places.candidates import PlaceCandidate
from canon.places.entries import GazetteerEntry, Kind, Naming
from canon.places.finder import rank
from canon.places.gazetteer import gazetteer
from canon.places.mentions import Mention, Passage, mentions_in, words_of
from canon.places.outlines import outline_named
from canon.places.place import NEARBY_KM
from canon.places.qualifiers import narrowed

MIN_SCORE = 3.0
MIN_SCORE_FOR_A_WORD = 5.5
MIN_POPULATION_BESIDE_AN_AREA = 50_000  # nobody who types "Norway" means the village in Maine
MIN_POPULATION_AFTER_THE = 100_000
SAME_TOWN_KM = 25


def meanings_of(text: str) -> list[GazetteerEntry]:
    """The likeliest place, and then its namesakes, the largest first. None, unless every word is part of a name."""
    name, _, wider = text.rpartition(",")
    if name and (outline := outline_named(wider)):
        inside = [each for each in meanings_of(name) if outline.holds(each.country, each.lat, each.lon)]
        if inside:
            return inside
    if not (best := _whole_name(text)):
        return []
    meanings = [best.entry]
    for entry, naming in best.mention.meanings:
        is_minor = best.is_area and entry.kind > Kind.REGION and entry.population < MIN_POPULATION_BESIDE_AN_AREA
        if naming is Naming.OWN and not is_minor and not any(_is_same(entry, other) for other in meanings):
            meanings.append(entry)
    return meanings


def capitalised(text: str) -> str:
    """People type without capitals, and a word of two letters is an abbreviation."""
    return " ".join(
        word.upper() if len(word.strip(",.")) == 2 and word.lower() not in ("st", "mt") else word[0].upper() + word[1:]
        for word in text.split()
    )


def _is_same(entry: GazetteerEntry, other: GazetteerEntry) -> bool:
    """A town, and the district or region that is named after it, count once."""
    return entry == other or entry.holds(other) or other.holds(entry) or entry.km_to(other) <= SAME_TOWN_KM


def _whole_name(text: str) -> PlaceCandidate | None:
    index = gazetteer()
    for written in (text, text.partition(" ")[2] if text.lower().startswith("the ") else ""):
        found = mentions_in(Passage(f"in {capitalised(written)}", "search"), index)
        mentions = narrowed([mention for mention in found if not mention.is_nested])
        if mentions and sum(mention.end - mention.start for mention in mentions) == len(words_of(written)):
            first = next((c for c in rank(mentions, index, {}) if c.mention is mentions[0]), None)
            is_inside = first and all(_lies_in(first.entry, wider) for wider in mentions[1:])
            if first and is_inside and _is_meant(first, written[0].isupper()) and not _is_a_thing(first, text):
                return first
    return None


def _lies_in(entry: GazetteerEntry, wider: Mention) -> bool:
    return any(area.holds(entry) or area.km_to(entry) <= NEARBY_KM for area, _ in wider.meanings)


def _is_meant(first: PlaceCandidate, typed_as_name: bool) -> bool:
    if first.naming is Naming.ABBREVIATION:
        return typed_as_name or (first.entry.country in ("GB", "US") and first.entry.kind == Kind.COUNTRY)
    # "in spring" is a season, though there is a town of that name; "in rome" is not in doubt.
    is_word = not typed_as_name and gazetteer().ordinariness(first.mention.key) > 0
    return first.mention.is_qualified or first.score >= (MIN_SCORE_FOR_A_WORD if is_word else MIN_SCORE)


def _is_a_thing(first: PlaceCandidate, text: str) -> bool:
    """Small towns go by "The Harbor" and "The Rocks", but "in the harbour" and "on the rocks" do not mean them."""
    is_small = first.entry.kind == Kind.TOWN and first.entry.population < MIN_POPULATION_AFTER_THE
    is_named = first.mention.is_qualified or (first.naming is Naming.OWN and not text.islower())
    return text.lower().startswith("the ") and is_small and not is_named
