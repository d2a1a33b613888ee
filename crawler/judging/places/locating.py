"""The three ways to place a page, the surest first: its coordinates, its words and its domain."""

from dataclasses import replace
from itertools import pairwise

from canon.places.compounds import parted
from canon.places.countries import country_name
from canon.places.finder import find_place
from canon.places.gazetteer import gazetteer
from canon.places.mentions import Passage
from canon.places.names import key_of, word_list
from canon.places.place import SPOT_CONFIDENCE, Place
from canon.places.points import place_at
from crawler.judging.places.clues import (
    CAMERA_ADDRESS,
    HEADING,
    LINKED_DATA,
    OWNER_SOURCES,
    TITLE,
    WEB_ADDRESS,
    PlaceClues,
    clues_of,
)
from crawler.reading.document import Document

DOMAIN_SOURCE = "domain"
DOMAIN_CONFIDENCE = 0.2
MAX_HEADLINE_DOUBT = 0.2


def locate(document: Document) -> Place | None:
    return place_from(clues_of(document))


def place_from(clues: PlaceClues, near: Place | None = None) -> Place | None:
    """Among namesakes, it leans to one that is `near`, or else near the site's owner."""
    owners = _owners_place(clues)
    named = find_place(map(_in_words, clues.passages), clues.country or clues.camera_country, near or owners)
    if owners and named and _is_in_owners_name(named, clues):
        named = owners
    place = place_at(clues.point, named) if clues.point else named
    if place and place.source in OWNER_SOURCES and (clues.owner or not clues.point):
        return _unless_headlined(place, clues)
    if place or not clues.country:
        return place
    return Place(country_name(clues.country), clues.country, source=DOMAIN_SOURCE, confidence=DOMAIN_CONFIDENCE)


def _in_words(passage: Passage) -> Passage:
    is_address = passage.source in (WEB_ADDRESS, CAMERA_ADDRESS)
    return replace(passage, text=parted(passage.text, gazetteer())) if is_address else passage


def _owners_place(clues: PlaceClues) -> Place | None:
    address = [passage for passage in clues.passages if passage.source == LINKED_DATA]
    return find_place(address, clues.country) if address else None


def _unless_headlined(owners: Place, clues: PlaceClues) -> Place:
    """The owner's address is on all of a site's pages, so a title that names another place outranks it."""
    headlines = [p for p in clues.passages if p.source in (TITLE, HEADING) and p.doubt <= MAX_HEADLINE_DOUBT]
    titled = find_place(headlines, clues.country, owners)
    if not titled or _is_in_owners_name(titled, clues):
        return owners
    is_other_town = titled.confidence >= SPOT_CONFIDENCE and titled.name != owners.name
    return titled if is_other_town or not titled.is_around(owners) else owners


def _is_in_owners_name(place: Place, clues: PlaceClues) -> bool:
    """Hotel Victoria need not be in Victoria."""
    pairs = pairwise(key_of(clues.owner).split())
    return any(kind in word_list("street_words.txt") and name == key_of(place.name) for kind, name in pairs)
