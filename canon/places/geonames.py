"""Importing more landmarks from a GeoNames dump, such as NO.zip or allCountries.txt."""

import sqlite3
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from io import TextIOWrapper
from itertools import islice
from pathlib import Path

from filelock import FileLock

from canon.places.distance import is_point
from canon.places.entries import Entry, Kind, Named, keys_of, store, writing
from canon.places.gazetteer import IMPORTED_FILENAME, folder
from canon.places.names import data_lines
from canon.places.place import Place
from canon.places.points import place_at

COLUMNS = 19
BATCH_ROWS = 5_000
MAX_LINE_CHARS = 50_000
POPULATION_PER_NAME = 1_000  # the more languages name a place, the better known it is
MAX_FAME_AS_POPULATION = 100_000


class BadDump(ValueError):
    """The message is a sentence that says what is wrong, and on which line."""


def import_dump(path: Path, progress: Callable[[int], object] | None = None) -> int:
    """Add a dump's landmarks to those imported before, all or none, and count them. Raises BadDump."""
    target = folder() / IMPORTED_FILENAME
    target.parent.mkdir(parents=True, exist_ok=True)
    count = 0
    with FileLock(target.with_suffix(".lock")), writing(target) as database:
        if target.exists():
            with closing(sqlite3.connect(target)) as earlier:
                earlier.backup(database)
        landmarks = _landmarks(_lines(path))
        while batch := list(islice(landmarks, BATCH_ROWS)):
            store(database, batch)
            count += len(batch)
            if progress:
                progress(count)
        if not count:
            raise BadDump(
                f"{path.name} has no landmarks, such as peaks, lakes, beaches or parks. Towns are known already."
            )
    return count


def _lines(path: Path) -> Iterator[str]:
    try:
        with ExitStack() as stack:
            if zipfile.is_zipfile(path):
                archive = stack.enter_context(zipfile.ZipFile(path))
                files = [archive.open(name) for name in archive.namelist() if _is_table(name)]
            else:
                files = [path.open("rb")]
            for file in files:
                text = stack.enter_context(TextIOWrapper(file, encoding="utf-8-sig"))
                while line := text.readline(MAX_LINE_CHARS):
                    yield line
    except UnicodeDecodeError as error:
        raise BadDump(f"{path.name} is not UTF-8 text. Import the file as GeoNames gives it.") from error
    except (OSError, zipfile.BadZipFile) as error:
        raise BadDump(f"{path.name} cannot be read: {error}.") from error


def _is_table(name: str) -> bool:
    return name.endswith(".txt") and name.lower() != "readme.txt" and not name.startswith("__MACOSX")


def _landmarks(lines: Iterable[str]) -> Iterator[tuple[int, Named]]:
    wanted = set(" ".join(data_lines("landmark_codes.txt")).split())
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.startswith(("#", "geonameid\t")):
            continue
        row = line.split("\t")
        if len(row) != COLUMNS:
            raise BadDump(f"Line {number} has {len(row)} columns, where a GeoNames dump has {COLUMNS}, parted by tabs.")
        if row[7].strip() in wanted:
            yield _landmark([cell.strip() for cell in row], number)


def _landmark(row: list[str], number: int) -> tuple[int, Named]:
    geoname_id, name, _, other_names, latitude, longitude, _, _, country = row[:9]
    try:
        identifier, lat, lon = int(geoname_id), float(latitude), float(longitude)
    except ValueError as error:
        raise BadDump(f"Line {number} has an id, latitude or longitude that is not a plain number.") from error
    if not 0 < identifier < 2**63 or not (is_point(lat, lon) or lat == lon == 0):
        raise BadDump(f"Line {number} has an id, latitude or longitude that is out of range.")
    others = [other for other in other_names.split(",") if other and not other.isupper()]
    near = place_at(Place(name, lat=lat, lon=lon))
    fame = min(MAX_FAME_AS_POPULATION, POPULATION_PER_NAME * (1 + len(others)))
    entry = Entry(Kind.LANDMARK, name, country, near.region if near.country == country else "", lat, lon, fame)
    return identifier, (entry, keys_of([name], others))
