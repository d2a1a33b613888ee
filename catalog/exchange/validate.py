"""Checks a row from any format, without the database."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from dataclasses import field as dataclass_field
from typing import Any

from django.core.exceptions import ValidationError

from canon.urls import url_key
from catalog.exchange import dates, values
from catalog.exchange.cells import NESTED, PLACE_PARTS
from catalog.exchange.rows import BadValue, quoted
from catalog.exchange.vocabulary import meaning
from catalog.fields import FIELD_NAMES, PLAIN_FIELDS, ResourceField, ValueKind
from catalog.models import OwnField, Resource
from catalog.models.own_field import KEY_PREFIX
from catalog.models.resource import MAX_TEXT_CHARS
from catalog.models.topic import MAX_KEYWORD_CHARS
from catalog.moderation.edits import MAX_LINE_CHARS, MAX_SYNOPSIS_CHARS

MAX_NAME_CHARS = 255
MAX_CATEGORY_CHARS = 200

_COUNTED = re.compile(r"(.+) \(([0-9]{1,9})\)", re.DOTALL)
_NORMALISERS: dict[str, Callable[[str], str]] = {"doi": values.doi, "language": values.language}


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
    corporate_authors: list[str] = dataclass_field(default_factory=list)  # each is among the authors too
    part_of: dict[str, Any] = dataclass_field(default_factory=dict)  # by the resource's field names
    doubtful: list[str] = dataclass_field(default_factory=list)
    set_aside: str = ""
    own_values: dict[OwnField, list[str]] = dataclass_field(default_factory=dict)  # only what the row gives


def entry_of(given: Mapping[str, Any], status: str, own_fields: Sequence[OwnField] = ()) -> ValidRow:
    """Lists may be given as cells, and the place as `place_name` and so on. Raises BadValue."""
    remarks: list[str] = []
    keywords, uncounted = _keywords(given.get("keywords"))
    details = {field.name: _plain_value(field, given.get(field.name), remarks) for field in PLAIN_FIELDS}
    details["author_keywords"] += uncounted
    organisations = values.items("corporate author", given.get("corporate_authors"))
    details["authors"] = values.items("author", _with_each(details["authors"], organisations))
    urls = _urls(given, str(details["doi"]))
    details["superseded_by"] = _successor(details["superseded_by"], urls, remarks)
    return ValidRow(
        urls=urls,
        details={name: value for name, value in details.items() if value},
        place=_place(given),
        categories=_categories(given.get("categories"), remarks),
        keywords=keywords,
        referrals=values.count("number of referrals", given.get("referrals")),
        text=values.prose("text", given.get("text"), MAX_TEXT_CHARS),
        status=_status(values.line("status", given.get("status")) or status),
        rejection=_rejection(values.line("rejection", given.get("rejection")) or "off topic"),
        remarks=remarks,
        corporate_authors=organisations,
        part_of=_part_of(given, urls[0], remarks),
        doubtful=[name for name in values.items("doubtful field", given.get("doubtful")) if name in FIELD_NAMES],
        set_aside=_set_aside(values.line("cause for setting aside", given.get("set_aside")), remarks),
        own_values=_own_values(given, own_fields, remarks),
    )


def _own_values(
    given: Mapping[str, Any], own_fields: Sequence[OwnField], remarks: list[str]
) -> dict[OwnField, list[str]]:
    by_slug = given.get("fields") or {}
    if not isinstance(by_slug, Mapping):
        raise BadValue(f"The topic's own fields should be given by name, not as {quoted(by_slug)}.")
    columns = {name.removeprefix(KEY_PREFIX): value for name, value in given.items() if name.startswith(KEY_PREFIX)}
    known = {name.casefold(): own for own in own_fields for name in (own.name, own.slug)}
    found = {}
    for name, value in {**columns, **by_slug}.items():
        if not (own := known.get(name.casefold())):
            if value not in (None, "", []):
                remarks.append(f"The topic has no field {quoted(name)}, so it was left out. Add it, and import again.")
            continue
        is_list = own.holds_several or isinstance(value, list)
        try:
            if items := own.cleaned(values.items(own.name, value) if is_list else values.line(own.name, value)):
                found[own] = items
        except ValidationError as error:
            remarks.append("".join(filter(str.isprintable, f"A value was left out. {error.messages[0]}")))
    return found


def _successor(text: str, own_urls: list[str], remarks: list[str]) -> str:
    """It need not be a resource yet, since a later row may bring it."""
    if values.is_blank(text):
        return ""
    url = values.web_address(text)
    if url_key(url) in map(url_key, own_urls):
        remarks.append("“Superseded by” was left out, since it is the row's own address.")
        return ""
    return url


def _with_each(names: list[str], others: list[str]) -> list[str]:
    known = set(names)
    return names + [name for name in dict.fromkeys(others) if name not in known]


def _part_of(given: Mapping[str, Any], own_url: str, remarks: list[str]) -> dict[str, Any]:
    work = given.get("part_of") or {key: given.get(f"part_of_{key}") for key in NESTED["part_of"]}
    if not isinstance(work, Mapping) or work.keys() - set(NESTED["part_of"]):
        raise BadValue(f"The larger work (part_of) should have a title and a url, unlike {quoted(work)}.")
    title, url = (values.line(f"larger work's {key}", work.get(key)) for key in NESTED["part_of"])
    if values.is_blank(url):
        return {} if values.is_blank(title) else {"part_of_title": title, "part_of_url": ""}  # a printed book, say
    url = values.web_address(url)
    if url_key(url) == url_key(own_url):
        remarks.append("The larger work was left out, since it has the row's own address.")
        return {}
    position = values.count("position of the part", given.get("part_position"))
    return {"part_of_title": title, "part_of_url": url, "part_of_key": url_key(url), "part_position": position}


def _set_aside(cause: str, remarks: list[str]) -> str:
    if cause in Resource.Aside.values:
        return cause
    if not values.is_blank(cause):
        remarks.append(f"It was not set aside for {quoted(cause)}. The causes are: {', '.join(Resource.Aside.values)}.")
    return ""


def _plain_value(field: ResourceField, given: object, remarks: list[str]) -> Any:
    noun = field.noun or field.name.replace("_", " ")
    match field.kind:
        case ValueKind.NAMES:
            return values.items(noun, given)
        case ValueKind.DATE:
            return _published(values.line(noun, given), remarks)
        case ValueKind.CHOICE:
            return _choice(field, noun, values.line(noun, given), remarks)
        case ValueKind.LONG_TEXT:
            return values.line(noun, given, MAX_SYNOPSIS_CHARS)
        case _:
            text = values.line(noun, given, field.column.max_length or MAX_LINE_CHARS)
            return _NORMALISERS.get(field.name, str)(text)


def _urls(given: Mapping[str, Any], doi: str) -> list[str]:
    main = values.main_address(values.line("address", given.get("url")), doi)
    return [main, *map(values.web_address, values.items("address", given.get("other_urls")))]


def _published(text: str, remarks: list[str]) -> str:
    try:
        return dates.published(text)
    except dates.AmbiguousDate as doubt:
        remarks.append(str(doubt))
        return doubt.year


def _choice(field: ResourceField, noun: str, text: str, remarks: list[str]) -> str:
    choice = meaning("types", text) if field.name == "type" else text
    if choice and choice in field.choices:
        return choice
    if not values.is_blank(text):
        remarks.append(f"The {noun} {quoted(text)} was left out. The {noun}s are: {', '.join(field.choices)}.")
    return ""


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
