"""The towns with all their names in memory at once."""

from canon.places.building.towns import load
from canon.places.entries import GazetteerEntry, Named


def read() -> tuple[list[Named], dict[str, list[GazetteerEntry]], dict[tuple[str, str], str]]:
    towns = load()
    return list(towns.named), towns.districts, towns.regions
