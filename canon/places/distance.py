"""Distances over the Earth's surface."""

from dataclasses import dataclass
from math import asin, cos, degrees, radians, sin, sqrt
from typing import NamedTuple

EARTH_RADIUS_KM = 6371.0088


class Point(NamedTuple):
    lat: float
    lon: float


@dataclass(frozen=True, slots=True)
class Box:
    """One that crosses the date line has its west edge east of its east edge."""

    west: float
    south: float
    east: float
    north: float


def distance_km(lat: float, lon: float, other_lat: float, other_lon: float) -> float:
    across = cos(radians(lat)) * cos(radians(other_lat)) * sin(radians(other_lon - lon) / 2) ** 2
    return 2 * EARTH_RADIUS_KM * asin(min(1.0, sqrt(sin(radians(other_lat - lat) / 2) ** 2 + across)))


def box_around(lat: float, lon: float, radius_km: float) -> Box:
    """The smallest box that holds a circle."""
    angle = radius_km / EARTH_RADIUS_KM
    south, north = lat - degrees(angle), lat + degrees(angle)
    if south <= -90 or north >= 90:
        return Box(-180, max(south, -90), 180, min(north, 90))
    half = degrees(asin(min(1.0, sin(angle) / cos(radians(lat)))))
    return Box((lon - half + 180) % 360 - 180, south, (lon + half + 180) % 360 - 180, north)


def is_point(lat: float, lon: float) -> bool:
    """Whether coordinates are on the globe, and not the 0, 0 that software writes when it has none."""
    return -90 <= lat <= 90 and -180 <= lon <= 180 and (lat, lon) != (0, 0)
