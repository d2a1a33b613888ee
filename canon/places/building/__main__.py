"""Writes the gazetteer to the path that is given as the only argument."""

import gc
import signal
import sys
from itertools import chain
from pathlib import Path

from canon.places.building import areas, landmarks, towns, words
from canon.places.entries import Kind, store, writing


def build(path: Path) -> None:
    with writing(path) as database:
        database.executemany("INSERT INTO words VALUES (?,?,?)", sorted(words.ordinary()))
        entries, named_towns, districts, codes = towns.load()
        named = chain(named_towns, areas.countries(entries), areas.regions(entries, codes), areas.districts(districts))
        store(database, enumerate(chain(named, areas.outlined(entries), landmarks.read(entries))))
        database.execute(f"CREATE INDEX towns_by_latitude ON entries (lat, lon) WHERE kind = {Kind.TOWN}")


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C is meant for the parent, so leave with no traceback
    gc.disable()  # millions of objects are made, and none is garbage
    build(Path(sys.argv[1]))
