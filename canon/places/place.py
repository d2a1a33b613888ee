"""A point on the map, and how it came to be known."""

from dataclasses import dataclass

from canon.places.distance import Point, distance_km

SPOT_CONFIDENCE = 0.5  # from here up a point is a town or landmark; below, it stands for a wider area or is a guess
STATED_CONFIDENCE = 0.85  # from here up it was given with its region or coordinates, so it is no namesake
NEARBY_KM = 60


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    country: str = ""  # ISO 3166-1 alpha-2
    region: str = ""  # a state or province, by name
    lat: float | None = None
    lon: float | None = None
    source: str = ""  # in a curator's words, such as "title" or "embedded map"
    confidence: float = 1.0

    @property
    def point(self) -> Point | None:
        return None if self.lat is None or self.lon is None else Point(self.lat, self.lon)

    def is_around(self, other: "Place") -> bool:
        """Whether the other is close to this spot, or inside this region or country."""
        if self.confidence < SPOT_CONFIDENCE or not self.point:
            return self.country == other.country and self.region in ("", other.region)
        return other.point is not None and distance_km(*self.point, *other.point) <= NEARBY_KM
