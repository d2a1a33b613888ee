"""The well-known places of data/landmarks.txt."""

from collections.abc import Iterator, Sequence

import numpy as np

from canon.data_files import read_lines
from canon.places.building.towns import by_country
from canon.places.entries import GazetteerEntry, Kind, Named, keys_of
from canon.places.names import DATA

FAME_AS_POPULATION = 300_000


def read(towns: Sequence[GazetteerEntry]) -> Iterator[Named]:
    within = by_country(towns)
    for line in read_lines(DATA / "landmarks.txt"):
        if line.startswith("["):
            country = line.strip("[]")
            local = within[country]
            points = np.array([(town.lat, town.lon) for town in local])
            continue
        joined, *numbers = line.rsplit(" ", 2)
        lat, lon = map(float, numbers)
        names = joined.split("|")
        region = local[np.hypot(*(points - (lat, lon)).T).argmin()].region if local else ""
        yield GazetteerEntry(Kind.LANDMARK, names[0], country, region, lat, lon, FAME_AS_POPULATION), keys_of(names)
