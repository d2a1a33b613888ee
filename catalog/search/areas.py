"""Searching by place: a box, a circle, or the place that a query ends in."""

from dataclasses import replace

from tantivy import FieldType, Query

from canon.places.countries import country_names
from canon.places.distance import Box, Point, box_around, distance_km
from canon.places.outlines import Outline
from canon.places.query import PlaceQuery, may_name_a_place, split_query
from catalog.landmarks import prepare_gazetteer
from catalog.models import Topic
from catalog.search.camera_words import camera_words, with_place_last
from catalog.search.index import current_index
from catalog.search.matching import all_of, any_of, match, term
from catalog.search.request import Search
from catalog.search.schema import SCHEMA
from catalog.search.snapshot import Snapshot, with_ids

PINNED = Query.exists_query("lat")


def place_in(topic: Topic, search: Search) -> PlaceQuery | None:
    """The place that the query names, unless its words are to be taken as they are."""
    if search.literal or not topic.has_places or not may_name_a_place(search.text):
        return None
    prepare_gazetteer()
    named = split_query(with_place_last(topic, search.text))
    return _best_stocked(topic, named) if named and named.namesakes else named


def origin_of(search: Search, named: PlaceQuery | None) -> Point | None:
    """Where distances are measured from."""
    return search.point or (named.place.point if named and named.radius_km else None)


def limits_of(index: Snapshot, search: Search, named: PlaceQuery | None) -> list[Query]:
    """What a resource must meet to be in all the areas that a search gives."""
    limits = [_in_box(search.box)] if search.box else []
    if search.point and search.radius_km:
        limits.append(_in_circle(index, search.point, search.radius_km))
    elif search.point:
        limits.append(PINNED)
    return [*limits, _in_place(index, named)] if named else limits


def nearest_first(index: Snapshot, query: Query, origin: Point) -> list[int]:
    by_distance = sorted((distance_km(*origin, lat, lon), pk) for pk, lat, lon in index.points(query))
    return [pk for _, pk in by_distance]


def _best_stocked(topic: Topic, named: PlaceQuery) -> PlaceQuery:
    """Of a name's readings, the likeliest that has a match, or else the likeliest that has anything."""
    index = current_index(topic)
    found = match(topic, index, camera_words(topic, named.words).rest).found

    def emptiness(reading: PlaceQuery) -> int:
        area = _in_place(index, reading)
        return 2 if not index.count(area) else 0 if index.count(all_of([found, area])) else 1

    best, *others = sorted([replace(named, namesakes=()), *named.namesakes], key=emptiness)
    return replace(best, words=named.words, namesakes=tuple(others))


def _in_place(index: Snapshot, named: PlaceQuery) -> Query:
    if named.outline:
        return _in_outline(index, named.outline)
    if named.radius_km and named.place.point:
        return _in_circle(index, named.place.point, named.radius_km)
    parts = {"country": named.place.country, "region": named.place.region}
    return all_of([term(facet, value) for facet, value in parts.items() if value])


def _in_outline(index: Snapshot, outline: Outline) -> Query:
    if not outline.strips:
        return any_of(term("country", country) for country in outline.countries)
    inside = {pk for strip in outline.strips for pk, *point in index.points(_in_box(strip.box)) if strip.holds(*point)}
    # A resource may have a point and no country, so the other countries are ruled out.
    others = country_names().keys() - outline.countries if outline.countries and inside else ()
    return all_of([with_ids(inside)], but_not=[term("country", country) for country in others])


def _in_box(box: Box) -> Query:
    spans = [(box.west, box.east)] if box.west <= box.east else [(box.west, 180), (-180, box.east)]
    return all_of([_between("lat", box.south, box.north), any_of(_between("lon", *span) for span in spans)])


def _in_circle(index: Snapshot, centre: Point, radius_km: float) -> Query:
    """Its box without the corners, which hold fewer resources to name than the circle does."""
    box = _in_box(box_around(*centre, radius_km))
    corners = [pk for pk, lat, lon in index.points(box) if distance_km(*centre, lat, lon) > radius_km]
    return all_of([box], but_not=[with_ids(corners)])


def _between(field: str, least: float, most: float) -> Query:
    return Query.range_query(SCHEMA, field, FieldType.Float, float(least), float(most))
