"""What the search page says about where it looked, and what it offers if nothing is there."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from catalog.search.options import Sort
from catalog.views.search_links import Control

if TYPE_CHECKING:
    from catalog.search.results import Results


def kilometres(km: float) -> str:
    return f"{km:.1f} km" if km < 9.95 and km != round(km) else f"{km:,.0f} km"


def area_controls(results: "Results") -> list[Control]:
    """Each area that the address gives, with the link that lifts it."""
    search, controls = results.search, []
    if search.box:
        controls.append(Control("An area of the map", search.link(box=None)))
    if search.point:
        reach = f"Within {kilometres(search.radius_km)} of" if search.radius_km else "Measured from"
        lifted = search.link(point=None, radius_km=None)
        controls.append(Control(f"{reach} {search.point.lat:.2f}, {search.point.lon:.2f}", lifted))
    return controls


def reading_control(results: "Results") -> Control | None:
    """The way back to a place, from words that were taken as they are."""
    from catalog.search.areas import place_in

    search = results.search
    named = place_in(results.topic, replace(search, literal=False)) if search.literal else None
    return Control(named.phrase, search.link(literal=False)) if named else None


def namesake_controls(results: "Results") -> list[Control]:
    """The other places of the name that was searched for. Those where the catalogue has something come first."""
    from canon.places.query import MAX_NAMESAKES, exact_phrase

    if not (named := results.named):
        return []
    phrases = filter(None, map(exact_phrase, named.namesakes[:MAX_NAMESAKES]))
    return [
        Control(phrase.partition(" ")[2], results.search.link(text=f"{named.words} {phrase}".strip()))
        for phrase in phrases
    ]


def ways_out(results: "Results") -> Iterator[Control]:
    """For a place that has nothing, the wider searches that do find something."""
    from catalog.search.grouping import GroupedResults
    from catalog.search.results import Results

    if results.count or not (named := results.named):
        return
    anywhere = replace(results.search, text=named.words, page=1)
    if named.place.point:
        around = Results(results.topic, replace(anywhere, point=named.place.point, radius_km=None, sort=Sort.DISTANCE))
        for hit in around.hits[:1]:
            label = f"See the nearest, starting with “{hit.resource}”, {kilometres(hit.distance_km or 0)} away"
            yield Control(label, around.search.link())
    wider = {
        f"Look for “{named.words}” anywhere" if named.words else "Look everywhere": anywhere,
        "Take all the words as they are": replace(results.search, literal=True),
    }
    for label, search in wider.items():
        if count := GroupedResults(results.topic, search).count:
            yield Control(label, search.link(), count=count)
