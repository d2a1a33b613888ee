"""CSL-JSON, which Zotero, Pandoc and citation processors read and write."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile
from typing import Any

from canon.authors import Author
from catalog.exchange import references
from catalog.exchange.citation import Citation, CitedAs, citation_of
from catalog.exchange.rows import BadRow, BadValue, Row, quoted
from catalog.record import Record

_VARIABLES = re.compile(r'"(?:URL|DOI|issued|container-title|date-parts|family)"\s*:')
_START = re.compile(r"\s*+(?:\[\s*+(?=[{\]])|(?=\{))")
_BETWEEN_ITEMS = re.compile(r"[\s,]*+")
_END = re.compile(r"\]?\s*+\Z")


def write(records: Iterable[Record]) -> Iterator[str]:
    """One item on each line. What CSL has no variable for goes under "custom"."""
    keys, separator = references.CitationKeys(), ""
    yield "["
    for record in records:
        citation = citation_of(record)
        item = {"id": keys.next_for(citation), **_item(citation)}
        if extras := references.extras_for(record, _values(item)):
            item["custom"] = {f"kb-{name}": value for name, value in extras.items()}
        yield f"{separator}\n{json.dumps(item, ensure_ascii=False)}"
        separator = ","
    yield "\n]\n"


def _item(citation: Citation) -> dict[str, Any]:
    item = {
        "type": citation.kind.value,
        "genre": citation.genre,
        "title": citation.title,
        "author": list(map(_name, citation.authors)),
        "issued": citation.date and {"date-parts": [list(map(int, citation.date.split("-")))]},
        "container-title": citation.container,
        "publisher": "" if citation.kind is CitedAs.WEB_PAGE else citation.publisher,  # styles would print it twice
        "volume": citation.volume,
        "issue": citation.issue,
        "page": citation.pages(),
        "DOI": citation.doi,
        "URL": citation.url,
        "language": citation.language,
        "abstract": citation.abstract,
        "keyword": ", ".join(citation.keywords),
    }
    return {name: value for name, value in item.items() if value}


def _name(author: Author) -> dict[str, str]:
    if not author.given:
        return {"literal": author.family}
    parts = {"non-dropping-particle": author.particle, "suffix": author.suffix}
    return {"family": author.family, "given": author.given} | {name: part for name, part in parts.items() if part}


def is_csl(text: str) -> bool:
    start = _START.match(text)
    return bool(start and (_VARIABLES.search(text) or _END.match(text, start.end())))


def read(text: str) -> Iterator[Row | BadRow]:
    """A list of items, or a single one. They are decoded one at a time, so that each has its line."""
    decoder, line, counted = json.JSONDecoder(), 1, 0
    end = _after(_START, text, 0)
    while not _END.match(text, start := _after(_BETWEEN_ITEMS, text, end)):
        line, counted = line + text.count("\n", counted, start), start
        try:
            item, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            yield BadRow(line, "This item is not valid JSON, so reading ended here.")
            return
        try:
            yield Row(line, _values(item))
        except BadValue as error:
            yield BadRow(line, str(error))


def _after(pattern: re.Pattern[str], text: str, start: int) -> int:
    return found.end() if (found := pattern.match(text, start)) else start


def _values(item: object) -> dict[str, Any]:
    variables = _object(item)

    def text(name: str) -> str:
        return references.plain(_text(variables.get(name)))

    listed = variables.get("author") or []
    names = list(map(_author, listed if isinstance(listed, list) else [listed]))
    kind = references.type_of(text("type"), text("genre"))
    custom = _object(variables.get("custom") or {})
    return {
        "url": text("URL"),
        "title": text("title"),
        "authors": [name.inverted for name in names],
        "corporate_authors": [name.family for name in names if not name.given],
        "published": _date(variables.get("issued") or {}),
        "synopsis": text("abstract"),
        **references.source_of(kind, text("container-title") or text("event-title"), text("publisher")),
        "volume": text("volume"),
        "issue": text("issue"),
        "pages": text("page"),
        "doi": text("DOI"),
        "language": text("language"),
        "type": kind,
        "author_keywords": [keyword.strip() for keyword in re.split("[,;]", text("keyword")) if keyword.strip()],
    } | references.from_extras({name[3:]: _text(value) for name, value in custom.items() if name.startswith("kb-")})


def _author(name: object) -> Author:
    parts = {key: references.plain(value) for key, value in _object(name).items() if isinstance(value, str)}
    whole = parts.get("literal") or parts.get("name") or parts.get("family")
    if not (parts.get("family") and parts.get("given")):
        return Author(whole or parts.get("given", ""))
    particle = " ".join(filter(None, map(parts.get, ["dropping-particle", "non-dropping-particle"])))
    return Author(parts["family"], parts["given"], particle, parts.get("suffix", ""))


def _date(issued: object) -> str:
    match issued:
        case {"date-parts": [[*parts], *_]}:
            return "-".join(_text(part).zfill(2) for part in takewhile(bool, parts))
        case {"raw": text} | {"literal": text} | (str() as text):
            return _text(text)
    return ""


def _text(value: object) -> str:
    """Crossref gives titles in lists."""
    if isinstance(value, list):
        value = next(iter(value), None)
    if isinstance(value, dict | list):
        raise BadValue(f"{quoted(value)} should be text.")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)


def _object(value: object) -> Mapping[str, Any]:
    if not isinstance(value, dict):
        raise BadValue(f"{quoted(value)} should be a JSON object, in braces.")
    return value
