"""What a page states for machines: geo tags, JSON-LD and the centre of an embedded map."""

import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from canon.data_files import read_table
from canon.places.countries import country_name
from canon.places.distance import distance_km, is_point
from canon.places.mentions import Passage
from canon.places.place import Place
from crawler.reading.html.page import HtmlPage

MAX_SCRIPT_CHARS = 100_000
MAX_JSON_OBJECTS = 500
MAX_NAME_CHARS = 200
MAX_SPREAD_KM = 150  # points that lie further apart are a list of places, not the page's own
MAX_MAP_POINTS = 20
MIN_ZOOM = 7  # a map that is further out shows a country or the world

_NUMBER = re.compile(r"[-+]?\d{1,3}(?:\.\d+)?")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_PLACE_TYPES = re.compile(r"\b(Place|Tourist\w+|Landmarks\w+|Beach|Mountain|Park|City)\b")
_ADDRESS_KEYS = ("addressLocality", "addressRegion", "addressCountry")


def stated_point(page: HtmlPage) -> Place | None:
    for reader, source, confidence in (
        (_tags, "geo tag", 0.95),
        (_linked_data, "JSON-LD", 0.95),
        (_maps, "embedded map", 0.85),
    ):
        places = [
            Place(name[:MAX_NAME_CHARS], lat=lat, lon=lon, source=source, confidence=confidence)
            for lat, lon, name in _of_one_place(list(islice(reader(page), MAX_MAP_POINTS)))
        ]
        if places:
            return places[0]
    return None


def stated_address(page: HtmlPage) -> Iterator[Passage]:
    """A town that is stated without coordinates."""
    if name := page.meta("geo.placename", "og:locality"):
        country, _, region = page.meta("geo.region").partition("-")
        yield Passage(f"{name[:MAX_NAME_CHARS]}, {region[:3]}, {country_name(country[:2])}", "geo tag", -0.5)
    for item in _objects(page):
        if isinstance(item.get("addressLocality"), str):
            parts = [part for key in _ADDRESS_KEYS if isinstance(part := item.get(key), str)]
            yield Passage(", ".join(parts)[:MAX_NAME_CHARS], "JSON-LD", 0.5)
            return


def owner_name(page: HtmlPage) -> str:
    """Who the JSON-LD gives a postal address for. A place that is described there owns nothing."""
    for item in _objects(page):
        kind = str(item.get("@type"))
        if ("address" in item or "Organization" in kind) and not _PLACE_TYPES.search(kind):
            return str(item.get("name") or "its owner")[:MAX_NAME_CHARS]
    return ""


Point = tuple[float, float, str]


def _of_one_place(points: list[Point]) -> list[Point]:
    points = [point for point in points if is_point(point[0], point[1])]
    is_spread = any(distance_km(*points[0][:2], *point[:2]) > MAX_SPREAD_KM for point in points)
    return [] if is_spread else points


def _tags(page: HtmlPage) -> Iterator[Point]:
    pairs = [page.meta("geo.position"), page.meta("icbm")]
    pairs += [
        f"{page.meta(f'{p}latitude')};{page.meta(f'{p}longitude')}" for p in ("place:location:", "og:", "geo.", "")
    ]
    for pair in pairs:
        numbers = _NUMBER.findall(_DECIMAL_COMMA.sub(".", pair) if ";" in pair else pair)
        if len(numbers) == 2:
            yield float(numbers[0]), float(numbers[1]), page.meta("geo.placename").strip()
            return


def _linked_data(page: HtmlPage) -> Iterator[Point]:
    for item in _objects(page):
        try:
            yield float(str(item["latitude"]).replace(",", ".")), float(str(item["longitude"]).replace(",", ".")), ""
        except (KeyError, ValueError):
            continue


def _objects(page: HtmlPage) -> Iterator[dict[str, Any]]:
    """Every object in the page's JSON-LD, however deep."""
    found: list[dict[str, Any]] = []
    for script in page.select("script[type='application/ld+json']"):
        try:
            json.loads((script.text or "")[:MAX_SCRIPT_CHARS], object_hook=found.append, strict=False)
        except (ValueError, RecursionError):
            continue
    return islice(found, MAX_JSON_OBJECTS)


def _maps(page: HtmlPage) -> Iterator[Point]:
    embedded = (
        unquote(element.getattr("data-src") or element.getattr("src") or "")
        for element in page.select("iframe,img[src*=map]")
    )
    scripts = "\n".join(script.text or "" for script in page.select("script"))[:MAX_SCRIPT_CHARS]
    patterns = _patterns()
    matches = chain(
        (match for address in embedded for pattern in patterns["addresses"] if (match := pattern.search(address))),
        (match for pattern in patterns["scripts"] for match in pattern.finditer(scripts)),
    )
    for match in matches:
        if int(match.groupdict().get("zoom") or MIN_ZOOM) >= MIN_ZOOM:
            yield float(match["lat"]), float(match["lon"]), ""


@cache
def _patterns() -> dict[str, list[re.Pattern[str]]]:
    lists = read_table(Path(__file__).parent / "data" / "maps.toml")
    parts = {f"{{{name}}}": rf"(?P<{name}>-?\d{{1,3}}\.\d{{1,20}})" for name in ("lat", "lon")}
    parts |= {"{zoom}": r"(?P<zoom>\d{1,2})", "{comma}": r"\s{0,20},\s{0,20}"}
    return {
        name: [re.compile(re.sub(r"\{[a-z]+\}", lambda slot: parts[slot[0]], pattern)) for pattern in patterns]
        for name, patterns in lists.items()
    }
