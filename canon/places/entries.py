"""What the gazetteer holds, and how it is written to a file."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from enum import IntEnum
from math import inf
from pathlib import Path
from typing import NamedTuple

from canon.places.distance import Point, distance_km
from canon.places.names import key_of
from canon.places.place import Place

_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS entries (
    id INTEGER PRIMARY KEY, kind INTEGER, name TEXT, country TEXT, region TEXT, lat REAL, lon REAL, population INTEGER,
    district TEXT, reach_km REAL, renown INTEGER
);
CREATE TABLE IF NOT EXISTS names (key TEXT, entry INTEGER, naming INTEGER, PRIMARY KEY (key, entry)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS words (word TEXT, language TEXT, rate REAL, PRIMARY KEY (word, language)) WITHOUT ROWID;
"""


class Kind(IntEnum):
    COUNTRY = 0
    REGION = 1  # a state or province
    DISTRICT = 2  # a county, or the like
    TOWN = 3
    LANDMARK = 4


class Naming(IntEnum):
    OWN = 0
    OTHER = 1  # in another language, or a former name
    ABBREVIATION = 2


class GazetteerEntry(NamedTuple):
    kind: int
    name: str
    country: str
    region: str
    lat: float | None  # a country has a point only if most of its people live near one
    lon: float | None
    population: int  # for a landmark, that of a town that is as well known
    district: str = ""  # the county, or the like, that a town is in
    reach_km: float = 0  # how far a district stretches from its point
    renown: int = 0  # how many names a town has in other languages

    def km_to(self, other: "GazetteerEntry") -> float:
        if self.lat is None or self.lon is None or other.lat is None or other.lon is None:
            return inf
        return distance_km(self.lat, self.lon, other.lat, other.lon)

    def holds(self, other: "GazetteerEntry") -> bool:
        """Whether it is an area that has the other inside it. A district also holds the cities that it surrounds."""
        if self.country != other.country or self.kind >= min(other.kind, Kind.TOWN):
            return False
        if self.kind == Kind.DISTRICT:
            return (self.region, self.name) == (other.region, other.district) or self.km_to(other) <= self.reach_km
        return self.kind == Kind.COUNTRY or self.region == other.region

    @property
    def point(self) -> Point | None:
        return None if self.lat is None or self.lon is None else Point(self.lat, self.lon)

    def place(self, source: str, confidence: float) -> Place:
        return Place(self.name, self.country, self.region, self.lat, self.lon, source, confidence)


Named = tuple[GazetteerEntry, Mapping[str, Naming]]
"""An entry with the keys of its names."""


def keys_of(own: Iterable[str], other: Iterable[str] = (), short: Iterable[str] = ()) -> dict[str, Naming]:
    keys = {}
    for naming, names in ((Naming.ABBREVIATION, short), (Naming.OTHER, other), (Naming.OWN, own)):
        for name in names:
            keys[key_of(name)] = naming
            if "'s" in name:
                keys[key_of(name.replace("'s", "s"))] = naming
    keys.pop("", None)
    return keys


def region_key(country: str, code: str) -> str:
    """The key under which a region is found by GeoNames' code for it. No text has this key."""
    return f"#{country}.{code}"


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """Write a draft that takes the file's place only once it is whole. The caller holds the file's lock."""
    # A builder can outlive the killed process that held the lock for it, so each has a draft of its own.
    draft = path.with_suffix(f".{os.getpid()}.draft")
    for abandoned in path.parent.glob(f"{path.stem}.*.draft"):
        abandoned.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(draft)) as database, database:
            database.executescript(_SCHEMA)
            yield database
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def store(database: sqlite3.Connection, numbered: Iterable[tuple[int, Named]]) -> None:
    """The names go in sorted, which is quickest. SQLite sorts them, since it needs little memory for that."""
    database.execute("CREATE TEMP TABLE unsorted (key, entry, naming)")
    for number, (entry, keys) in numbered:
        database.execute("REPLACE INTO entries VALUES (?,?,?,?,?,?,?,?,?,?,?)", (number, *entry))
        database.executemany("INSERT INTO unsorted VALUES (?,?,?)", ((key, number, int(keys[key])) for key in keys))
    database.execute("REPLACE INTO names SELECT * FROM unsorted ORDER BY key, entry")
    database.execute("DROP TABLE unsorted")
