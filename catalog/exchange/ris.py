"""RIS, the tagged format of Zotero, EndNote and most databases."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from canon.authors import Author
from catalog.exchange import references
from catalog.exchange.citation import Citation, CitedAs, citation_of, one_line, without_separators
from catalog.exchange.rows import Row
from catalog.exchange.uploads import lines_in
from catalog.fields import PLAIN_FIELDS, ValueKind
from catalog.record import Record

# Zotero makes a manuscript of PAMP and a journal article of GEN, so neither is written.
_TYPE_TAGS = {
    CitedAs.WEB_PAGE: "ELEC",
    CitedAs.JOURNAL_ARTICLE: "JOUR",
    CitedAs.MAGAZINE_ARTICLE: "MGZN",
    CitedAs.NEWSPAPER_ARTICLE: "NEWS",
    CitedAs.CONFERENCE_PAPER: "CPAPER",
    CitedAs.BOOK: "BOOK",
    CitedAs.CHAPTER: "CHAP",
    CitedAs.REPORT: "RPRT",
    CitedAs.THESIS: "THES",
    CitedAs.TALK: "SLIDE",
    CitedAs.VIDEO: "VIDEO",
    CitedAs.DATA_SET: "DATA",
}
# For these types the tags mean something else: the year of access, and the number of volumes.
_OTHER_MEANINGS = {("ELEC", "VL"), ("ELEC", "IS"), ("WEB", "VL"), ("WEB", "IS"), ("CHAP", "IS")}
_WITH_TAGS = tuple(field for field in PLAIN_FIELDS if field.ris)
_EXTRA_TAG = "U1"  # the format leaves it to the user
_TAGGED = re.compile(r"[ \t\ufeff]*+(?:([A-Z][A-Z0-9])(?:\s{1,3}-|  –)(?:\s|$)|ER\s*+$)")
_TYPE_OR_END = re.compile(r"(?<![^\r\n])[ \t]*+(?:TY|ER)(?:\s{1,3}-|  –)(?:\s|$)")
START = re.compile(r"[ \t]*+(?:TY(?:\s{1,3}-|  –)|[A-Z][A-Z0-9]  [-–])\s")


class _TaggedValue(NamedTuple):
    line: int
    tag: str
    lines: list[str]  # EndNote lists keywords and addresses under one tag, a line for each


def write(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        citation = citation_of(record)
        type_tag = _TYPE_TAGS[citation.kind]
        # Each value is kept to one line, so that none can pose as a tag.
        pairs = [(tag, one_line(value)) for tag, value in [("TY", type_tag), *_tagged(record, citation)]]
        pairs = [(tag, value) for tag, value in pairs if value and (type_tag, tag) not in _OTHER_MEANINGS]
        extras = references.extras_for(record, _values([_TaggedValue(0, tag, [value]) for tag, value in pairs]))
        pairs += [(_EXTRA_TAG, f"kb-{name}: {value}") for name, value in extras.items()]
        yield "".join(f"{tag}  - {value}\r\n" for tag, value in pairs) + "ER  - \r\n\r\n"


def _tagged(record: Record, citation: Citation) -> Iterator[tuple[str, str]]:
    yield "M3", citation.genre
    yield "TI", citation.title
    yield from (("AU", _name(author)) for author in citation.authors)
    yield "PY", citation.date[:4]
    yield "DA", citation.date.replace("-", "/") if "-" in citation.date else ""
    yield "T2", citation.container
    yield "C3", citation.container if citation.kind is CitedAs.CONFERENCE_PAPER else ""  # Zotero's proceedings title
    yield "PB", citation.publisher
    yield "SP", citation.first_page
    yield "EP", citation.last_page
    for field in _WITH_TAGS:
        value = record.get(field.name) or ""  # a program may pass a record that lacks a newer field
        yield from ((field.ris[0], item) for item in (value if field.kind is ValueKind.NAMES else [value]))
    yield "UR", citation.url


def _name(author: Author) -> str:
    """The comma at the end keeps EndNote from turning an organisation's name round."""
    return author.inverted if author.given else f"{without_separators(author.family)},"


def has_records(text: str) -> bool:
    """PubMed's own format has tags much like these, but none for a record's type or end."""
    return bool(_TYPE_OR_END.search(text))


def read(text: str) -> Iterator[Row]:
    """Tags may come in any order. A record that lacks its last tag ends where the next begins."""
    record: list[_TaggedValue] = []
    has_type = False
    for number, line in enumerate(lines_in(text), start=1):
        if not (tagged := _TAGGED.match(line)):
            if record:
                record[-1].lines.append(line.strip())
            continue
        tag = tagged[1] or "ER"
        if record and (tag == "ER" or (tag == "TY" and has_type)):
            end = len(record) if tag == "ER" else _start_of_next(record)
            yield Row(record[0].line, _values(record[:end]))
            record, has_type = record[end:], False
        if tag != "ER":
            record.append(_TaggedValue(number, tag, [line[tagged.end() :].strip()]))
            has_type |= tag == "TY"
    if record:
        yield Row(record[0].line, _values(record))


def _start_of_next(record: Sequence[_TaggedValue]) -> int:
    """A second type has come with no end before it. A file's records all begin with the same tag."""
    tags = [value.tag for value in record]
    after_type = tags.index("TY") + 1
    return tags.index(tags[0], after_type) if tags[0] in tags[after_type:] else len(tags)


def _values(record: Iterable[_TaggedValue]) -> dict[str, Any]:
    uses: dict[str, list[list[str]]] = {}
    for value in record:
        uses.setdefault(value.tag, []).append(value.lines)
    type_tag = _first(uses, "TY").upper()
    uses = {tag: lines for tag, lines in uses.items() if (type_tag, tag) not in _OTHER_MEANINGS}

    def each(*tags: str) -> list[str]:
        return [line for tag in tags for lines in uses.get(tag, []) for line in lines if line]

    def first(*tags: str) -> str:
        return _first(uses, *tags)

    urls = references.addresses(each("UR", "LK"))
    ours = (line.removeprefix("kb-").partition(":") for line in each(_EXTRA_TAG) if line.startswith("kb-"))
    type_name = references.type_of(type_tag, first("M3"))
    title = first("TI", "T1", "CT")
    proceedings = first("C3") if type_tag in ("CONF", "CPAPER") else ""
    # The second title of a whole book is that of its series.
    is_in_a_series = type_tag in ("BOOK", "EBOOK", "EDBOOK") and first("PB")
    container = "" if is_in_a_series else first("T2", "JF", "JO", "JA", "J2") or (title and first("BT"))
    names = each("AU") or each("A1")
    return {
        "url": next(iter(urls), None),
        "other_urls": urls[1:],
        "title": title or first("BT"),
        "authors": list(map(references.author, names)),
        "corporate_authors": [references.author(name) for name in names if name.endswith(",") or ",," in name],
        "published": references.dated(first("PY") or ("" if first("DA") else first("Y1")), first("DA")),
        **references.source_of(type_name, proceedings or container, first("PB")),
        "pages": references.pages(first("SP"), first("EP")),
        "type": type_name,
        **{field.name: (each if field.kind is ValueKind.NAMES else first)(*field.ris) for field in _WITH_TAGS},
    } | references.from_extras({name: value.strip() for name, _, value in ours})


def _first(uses: Mapping[str, list[list[str]]], *tags: str) -> str:
    for tag in tags:
        for lines in uses.get(tag, ()):
            if any(lines):
                return references.plain(" ".join(lines))
    return ""
