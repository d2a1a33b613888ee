"""RIS, the tagged format of Zotero, EndNote and most databases."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from canon.publications import PublicationType as Type
from catalog.exchange import references
from catalog.exchange.rows import Row
from catalog.exchange.uploads import lines_in
from catalog.exchange.vocabulary import meaning
from catalog.fields import PLAIN_FIELDS, ValueKind
from catalog.record import Record

_TAGS_OF_TYPES = {
    Type.WEB_ARTICLE: "ELEC",
    Type.JOURNAL_ARTICLE: "JOUR",
    Type.REPORT: "RPRT",
    Type.THESIS: "THES",
    Type.BOOK: "BOOK",
    Type.FACT_SHEET: "PAMP",
    Type.GUIDE: "RPRT",
    Type.POSTER: "SLIDE",
    Type.MAGAZINE: "MGZN",
    Type.NEWSPAPER: "NEWS",
    Type.CONFERENCE_PAPER: "CPAPER",
    Type.PRESENTATION: "SLIDE",
    Type.VIDEO: "VIDEO",
    Type.DATA_SET: "DATA",
}
_NAMED_IN_M3 = (Type.GUIDE, Type.POSTER)  # RIS has no tag for these, so "type of work" says which
_IN_A_PERIODICAL = (Type.JOURNAL_ARTICLE, Type.MAGAZINE, Type.NEWSPAPER, Type.CONFERENCE_PAPER, Type.WEB_ARTICLE)
_WITH_TAGS = tuple(field for field in PLAIN_FIELDS if field.ris)
_CARRIED = ("url", "title", "authors", "published", "publisher", *(field.name for field in _WITH_TAGS))
_EXTRA_TAG = "U1"  # the format leaves it to the user
_TAGGED = re.compile(r"[ \t\ufeff]*+(?:([A-Z][A-Z0-9])(?:\s{1,3}-|  –)(?:\s|$)|ER\s*+$)")
START = re.compile(r"[ \t]*+TY(?:\s{1,3}-|  –)\s")


def write(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        # Each value is kept to one line, so that none can pose as a tag.
        lines = [f"{tag}  - {' '.join(value.split())}\r\n" for tag, value in _tagged(record) if value]
        extras = references.extras_of(record, (*_CARRIED, "type") if record["type"] in _TAGS_OF_TYPES else _CARRIED)
        lines += [f"{_EXTRA_TAG}  - kb-{name}: {value}\r\n" for name, value in extras.items()]
        yield "".join(lines) + "ER  - \r\n\r\n"


def _tagged(record: Record) -> Iterator[tuple[str, str | None]]:
    date = record["published"] or ""
    work, organisations = references.work_title(record), set(record.get("corporate_authors", ()))
    yield "TY", "CHAP" if work and record["type"] == Type.BOOK else _TAGS_OF_TYPES.get(record["type"], "GEN")
    yield "M3", record["type"].capitalize() if record["type"] in _NAMED_IN_M3 else None
    yield "TI", record["title"]
    yield from (("AU", f"{author}," if author in organisations else author) for author in record["authors"])
    yield "PY", date[:4]
    yield "DA", date.replace("-", "/") if "-" in date else None
    if record["type"] in _IN_A_PERIODICAL:
        yield "T2", record["publisher"]
    else:
        yield from (("T2", work), ("PB", record["publisher"]))
    for field in _WITH_TAGS:
        value = record.get(field.name) or ""  # a program may pass a record that lacks a newer field
        yield from ((field.ris[0], item) for item in (value if field.kind is ValueKind.NAMES else [value]))
    yield "UR", record["url"]


def read(text: str) -> Iterator[Row]:
    """A record that lacks its last tag ends where the next begins."""
    start, tags = 0, dict[str, list[list[str]]]()
    lines: list[str] = []
    for number, line in enumerate(lines_in(text), start=1):
        tagged = _TAGGED.match(line)
        if not tagged:
            lines.append(line.strip())
            continue
        tag = tagged[1] or "ER"
        if tags and tag in ("TY", "ER"):
            yield Row(start, _values(tags))
            tags = {}
        lines = [line[tagged.end() :].strip()]
        if tag != "ER":
            start = start if tags else number
            tags.setdefault(tag, []).append(lines)
    if tags:
        yield Row(start, _values(tags))


def _values(tags: dict[str, list[list[str]]]) -> dict[str, Any]:
    """Each use of a tag has its lines: EndNote lists keywords and addresses under one tag, a line for each."""

    def each(*names: str) -> list[str]:
        return [line for name in names for lines in tags.get(name, []) for line in lines if line]

    def first(*names: str) -> str:
        uses = (lines for name in names for lines in tags.get(name, []) if any(lines))
        return references.plain(" ".join(next(uses, [])))

    urls = references.addresses(each("UR", "LK"))
    ours = (line.removeprefix("kb-").partition(": ") for line in each(_EXTRA_TAG) if line.startswith("kb-"))
    extras = {name: value for name, _, value in ours}
    named = meaning("types", first("M3"))
    kind = meaning("types", first("TY"))
    is_in_a_work = "part_of_url" in extras and kind not in _IN_A_PERIODICAL
    container = "" if is_in_a_work else first("T2", "JF", "JO", "JA")
    names = each("AU") or each("A1")
    return {
        "url": next(iter(urls), None),
        "other_urls": urls[1:],
        "title": first("TI", "T1", "CT", "BT"),
        "authors": [references.author(name) for name in names],
        "corporate_authors": [references.author(name) for name in names if name.endswith(",")],
        "published": references.dated(first("PY") or ("" if first("DA") else first("Y1")), first("DA")),
        # Outside a periodical, the second title is that of a series or of the whole book.
        "publisher": container or first("PB") if kind in _IN_A_PERIODICAL else first("PB") or container,
        "type": named if named in _NAMED_IN_M3 else kind,
        **{field.name: (each if field.kind is ValueKind.NAMES else first)(*field.ris) for field in _WITH_TAGS},
    } | references.from_extras(extras)
