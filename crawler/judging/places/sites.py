"""Where a site is, if its pages agree, and what that means for a page that is unsure."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from canon.data_files import read_words
from canon.places.place import SPOT_CONFIDENCE, STATED_CONFIDENCE, Place
from crawler.judging.places.clues import PlaceClues
from crawler.judging.places.locating import place_from

SITE_SOURCE = "the site's other pages"
MIN_CONFIDENCE = 0.6  # of a page that speaks for its site
MIN_AGREEMENT = 2 / 3


def is_about_site(url: str) -> bool:
    """Whether an address looks like that of a home, contact or about page."""
    parts = urlsplit(url)
    return not parts.query and bool(_site_pages().fullmatch(parts.path.lower()))


def placed_together(unsure: Sequence[PlaceClues], others: Sequence[Place], *, lends: bool) -> list[Place | None]:
    """The places of some pages of one site, given those of its other pages.

    A site that shows many places, as a directory does, says nothing about any one page. Otherwise it decides between
    namesakes and, if it `lends` its place, gives that to the pages that name none.
    """
    alone = [place_from(clues) for clues in unsure]
    if not (home := _home_of([*others, *filter(None, alone)])):
        return alone
    leaning = [place_from(clues, home) for clues in unsure]
    if not _agree(home, [place for place in (*others, *leaning) if place and _is_spot(place)]):
        return alone
    if not lends:
        return leaning
    borrowed = replace(home, source=SITE_SOURCE, confidence=SPOT_CONFIDENCE)
    return [place if place and not _is_vague_about(place, home) else borrowed for place in leaning]


def _home_of(places: Sequence[Place]) -> Place | None:
    """A place that is stated with its region or coordinates outweighs any number of bare names."""
    for least in (STATED_CONFIDENCE, MIN_CONFIDENCE):
        if spots := [place for place in places if _is_spot(place) and place.confidence >= least]:
            return next((spot for spot in spots if _agree(spot, spots)), None)
    return None


def _agree(home: Place, spots: Sequence[Place]) -> bool:
    return sum(map(home.is_around, spots)) >= MIN_AGREEMENT * len(spots)


def _is_spot(place: Place) -> bool:
    return place.confidence >= SPOT_CONFIDENCE and place.point is not None


def _is_vague_about(place: Place, home: Place) -> bool:
    """Whether it is only the region or country that the site is in."""
    return not _is_spot(place) and place.is_around(home)


@cache
def _site_pages() -> re.Pattern[str]:
    names = "|".join(map(re.escape, read_words(Path(__file__).parent / "data" / "site_pages.txt")))
    return re.compile(rf"/|(/[^/]+)?/({names})[^/]{{0,12}}/?")
