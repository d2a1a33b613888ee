"""Naming a point on the map."""

from dataclasses import replace

from canon.places.distance import distance_km
from canon.places.gazetteer import gazetteer
from canon.places.place import SPOT_CONFIDENCE, Place

SAME_PLACE_KM = 25
SAME_COUNTRY_KM = 200


def place_at(point: Place, named: Place | None = None) -> Place:
    """Fill in the name, country and region of a point. `named` lends its name if it is close by."""
    if point.lat is None or point.lon is None:
        return point
    index = gazetteer()
    close = index.nearest_town(point.lat, point.lon, SAME_PLACE_KM)
    town = close or index.nearest_town(point.lat, point.lon, SAME_COUNTRY_KM)
    name = f"{point.lat:.2f}, {point.lon:.2f}" if town is None else town.name if close else f"Near {town.name}"
    if named and named.lat is not None and named.lon is not None and named.confidence >= SPOT_CONFIDENCE:
        name = named.name if distance_km(point.lat, point.lon, named.lat, named.lon) <= SAME_PLACE_KM else name
    point = replace(point, name=point.name or name)
    return replace(point, country=town.country, region=town.region) if town else point
