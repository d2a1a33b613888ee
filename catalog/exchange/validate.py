"""Checks a row from any format, without the database."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from canon.publications import PublicationType
from catalog.exchange import dates, values
from catalog.exchange.cells import PLACE_PARTS
from catalog.exchange.rows import BadValue, quoted
from catalog.exchange.vocabulary import meaning
from catalog.models.resource import MAX_TEXT_CHARS
from catalog.models.topic import MAX_KEYWORD_CHARS
from catalog.moderation.edits import MAX_SYNOPSIS_CHARS

MAX_NAME_CHARS = 255
MAX_CATEGORY_CHARS = 200
MAX_LANGUAGE_CHARS = 35

_COUNTED = re.compile(r"(.+) \(([0-9]{1,9})\)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class ValidRow:
    """A row that can be stored."""

    urls: list[str]  # the main one first
    details: dict[str, Any]  # by the resource's field names; only what the row gives
    place: dict[str, Any]  # likewise
    categories: list[str]
    keywords: dict[str, int]
    referrals: int
    text: str
    status: str
    rejection: str  # if that status is "rejected"
    remarks: list[str]  # about what was left out


def entry_of(given: Mapping[str, Any], status: str) -> ValidRow:
    """Lists may be given as cells, and the place as `place_name` and so on. Raises BadValue."""
    remarks: list[str] = []
    keywords, uncounted = _keywords(given.get("keywords"))
    details = {
        "title": values.line("title", given.get("title")),
        "authors": values.items("author", given.get("authors")),
        "published": _published(values.line("date", given.get("published")), remarks),
        "synopsis": values.line("synopsis", given.get("synopsis"), MAX_SYNOPSIS_CHARS),
        "publisher": values.line("publisher", given.get("publisher")),
        "doi": values.doi(values.line("DOI", given.get("doi"), MAX_NAME_CHARS)),
        "language": values.language(values.line("language", given.get("language"), MAX_LANGUAGE_CHARS)),
        "type": _type(values.line("type", given.get("type")), remarks),
        "author_keywords": values.items("author's keyword", given.get("author_keywords")) + uncounted,
    }
    return ValidRow(
        urls=_urls(given, str(details["doi"])),
        details={name: value for name, value in details.items() if value},
        place=_place(given),
        categories=_categories(given.get("categories"), remarks),
        keywords=keywords,
        referrals=values.count("number of referrals", given.get("referrals")),
        text=values.prose("text", given.get("text"), MAX_TEXT_CHARS),
        status=_status(values.line("status", given.get("status")) or status),
        rejection=_rejection(values.line("rejection", given.get("rejection")) or "off topic"),
        remarks=remarks,
    )


def _urls(given: Mapping[str, Any], doi: str) -> list[str]:
    main = values.main_address(values.line("address", given.get("url")), doi)
    return [main, *map(values.web_address, values.items("address", given.get("other_urls")))]


def _published(text: str, remarks: list[str]) -> str:
    try:
        return dates.published(text)
    except dates.AmbiguousDate as doubt:
        remarks.append(str(doubt))
        return doubt.year


def _type(text: str, remarks: list[str]) -> str:
    known = meaning("types", text)
    if not known and not values.is_blank(text):
        remarks.append(f"The type {quoted(text)} was left out. The types are: {', '.join(PublicationType)}.")
    return known or ""


def _status(text: str) -> str:
    if known := meaning("statuses", text):
        return known
    raise BadValue(f"The status should be approved, rejected or pending, not {quoted(text)}.")


def _rejection(text: str) -> str:
    if known := meaning("rejections", text):
        return known
    raise BadValue(f"The rejection should be off topic, duplicate or poor quality, not {quoted(text)}.")


def _categories(given: object, remarks: list[str]) -> list[str]:
    names = values.items("category", given, MAX_CATEGORY_CHARS)
    if len(names) > 2:
        remarks.append(f"A resource has at most two categories, so {quoted('; '.join(names[2:]))} was left out.")
    return names[:2]


def _keywords(given: object) -> tuple[dict[str, int], list[str]]:
    """The keywords found, with their counts, and those with no count, which are the author's own."""
    counts: dict[str, int] = {}
    uncounted = []
    for item in values.listed("keyword", given):
        if isinstance(item, str) and (counted := _COUNTED.fullmatch(item)):
            item = {"keyword": counted[1], "count": counted[2]}
        if not isinstance(item, Mapping):
            uncounted += values.items("keyword", [item])
        elif keyword := values.line("keyword", item.get("keyword"), MAX_KEYWORD_CHARS):
            counts[keyword] = values.count("count of a keyword", item.get("count", 1))
        else:
            raise BadValue(f"Each keyword should have a “keyword” and a “count”, unlike {quoted(item)}.")
    return counts, uncounted


def _place(given: Mapping[str, Any]) -> dict[str, Any]:
    parts = given.get("place") or {part: given.get(f"place_{part}") for part in PLACE_PARTS}
    if isinstance(parts, str):
        parts = {"name": parts}
    if not isinstance(parts, Mapping):
        raise BadValue(f"The place should have a name, country, lat and lon, unlike {quoted(parts)}.")
    place = {
        "place_name": values.line("place", parts.get("name"), MAX_NAME_CHARS),
        "place_country": values.country(values.line("country", parts.get("country"))),
        "place_lat": values.number("latitude", parts.get("lat"), -90, 90),
        "place_lon": values.number("longitude", parts.get("lon"), -180, 180),
    }
    if (place["place_lat"] is None) != (place["place_lon"] is None):
        raise BadValue("A place needs both a latitude and a longitude, or neither.")
    if all(value in (None, "") for value in place.values()):
        return {}
    return place | {"place_source": values.line("place's source", parts.get("source"), MAX_NAME_CHARS)}
