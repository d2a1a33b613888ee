"""A point on the map, and how it came to be known."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    country: str = ""  # ISO 3166-1 alpha-2
    region: str = ""  # a state or province, by name
    lat: float | None = None
    lon: float | None = None
    source: str = ""  # in a curator's words, such as "title" or "embedded map"
    confidence: float = 1.0
