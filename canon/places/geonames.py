"""Reading more landmarks from a GeoNames dump, such as NO.zip or allCountries.txt, and indexing them."""

import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from io import TextIOWrapper
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from canon.data_files import read_words
from canon.places.distance import is_point
from canon.places.entries import GazetteerEntry, Kind, Named, keys_of, region_key, store, writing
from canon.places.gazetteer import Gazetteer, built_index
from canon.places.names import DATA

COLUMNS = 19
MAX_LINE_CHARS = 50_000
POPULATION_PER_NAME = 1_000  # the more languages name a place, the better known it is
MAX_FAME_AS_POPULATION = 100_000


class BadDump(ValueError):
    """The message is a sentence that says what is wrong, and on which line."""


class Landmark(NamedTuple):
    geoname_id: int
    name: str
    other_names: list[str]
    lat: float
    lon: float
    country: str
    region_code: str


def read_dump(path: Path) -> Iterator[Landmark]:
    """Raises BadDump."""
    wanted, is_empty = read_words(DATA / "landmark_codes.txt"), True
    for number, line in enumerate(_lines(path), 1):
        if not line.strip() or line.lstrip('"').startswith(("#", "geonameid")):
            continue
        row = [cell.strip().strip('"') for cell in line.split("\t")]
        if len(row) < COLUMNS or any(row[COLUMNS:]):
            raise BadDump(f"Line {number} has {len(row)} columns, where a GeoNames dump has {COLUMNS}, parted by tabs.")
        if row[7] in wanted:
            is_empty = False
            yield _landmark(row, number)
    if is_empty:
        raise BadDump(f"{path.name} has no landmarks, such as peaks, lakes or parks. Towns are known already.")


def pack(landmarks: Sequence[Landmark]) -> bytes:
    return zlib.compress(json.dumps(landmarks).encode())


def index(path: Path, batches: Iterable[bytes]) -> None:
    """Write packed landmarks to a file for the gazetteer, unless it is there already, and delete outdated ones."""
    if path.exists():
        return
    with FileLock(path.with_name("landmarks.lock")):
        if path.exists():
            return
        towns = Gazetteer(built_index())
        with writing(path) as database:
            for packed in batches:
                landmarks = (Landmark(*row) for row in json.loads(zlib.decompress(packed)))
                store(database, ((landmark.geoname_id, _named(landmark, towns)) for landmark in landmarks))
        for outdated in set(path.parent.glob("landmarks-*.sqlite3")) - {path}:
            outdated.unlink()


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
    except (OSError, zipfile.BadZipFile, zlib.error) as error:
        raise BadDump(f"{path.name} cannot be read: {error}.") from error


def _is_table(name: str) -> bool:
    return name.endswith(".txt") and name.lower() != "readme.txt" and not name.startswith("__MACOSX")


def _landmark(row: list[str], number: int) -> Landmark:
    geoname_id, name, _, other_names, latitude, longitude, _, _, country, _, region_code = row[:11]
    try:
        identifier, lat, lon = int(geoname_id), float(latitude), float(longitude)
    except ValueError as error:
        raise BadDump(f"Line {number} has an id, latitude or longitude that is not a plain number.") from error
    if not 0 < identifier < 2**63 or not (is_point(lat, lon) or lat == lon == 0):
        raise BadDump(f"Line {number} has an id, latitude or longitude that is out of range.")
    others = [other for other in other_names.split(",") if other and not other.isupper()]
    return Landmark(identifier, name, others, lat, lon, country[:2], region_code)


def _named(landmark: Landmark, towns: Gazetteer) -> Named:
    region = next((area.name for area, _ in towns.named(region_key(landmark.country, landmark.region_code))), "")
    fame = min(MAX_FAME_AS_POPULATION, POPULATION_PER_NAME * (1 + len(landmark.other_names)))
    entry = GazetteerEntry(Kind.LANDMARK, landmark.name, landmark.country, region, landmark.lat, landmark.lon, fame)
    return entry, keys_of([landmark.name], landmark.other_names)
