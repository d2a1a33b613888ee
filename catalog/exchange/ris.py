"""RIS, the tagged format of Zotero, EndNote and most databases."""

from collections.abc import Iterable, Iterator

from canon.publications import PublicationType as Type
from catalog.exchange.cells import extras_of
from catalog.record import Record

_TAGS_OF_TYPES = {
    Type.WEB_ARTICLE: "ELEC",
    Type.JOURNAL_ARTICLE: "JOUR",
    Type.REPORT: "RPRT",
    Type.THESIS: "THES",
    Type.BOOK: "BOOK",
    Type.FACT_SHEET: "PAMP",
    Type.MAGAZINE: "MGZN",
    Type.NEWSPAPER: "NEWS",
    Type.CONFERENCE_PAPER: "CPAPER",
    Type.PRESENTATION: "SLIDE",
    Type.VIDEO: "VIDEO",
    Type.DATA_SET: "DATA",
}
_IN_A_PERIODICAL = (Type.JOURNAL_ARTICLE, Type.MAGAZINE, Type.NEWSPAPER, Type.CONFERENCE_PAPER, Type.WEB_ARTICLE)
_CARRIED = ("url", "title", "authors", "published", "synopsis", "publisher", "doi", "language", "author_keywords")
_EXTRA_TAG = "U1"  # the format leaves it to the user


def write(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        # Each value is kept to one line, so that none can pose as a tag.
        lines = (f"{tag}  - {' '.join(value.split())}\r\n" for tag, value in _tagged(record) if value)
        yield "".join(lines) + "ER  - \r\n\r\n"


def _tagged(record: Record) -> Iterator[tuple[str, str | None]]:
    kind = _TAGS_OF_TYPES.get(record["type"])
    date = record["published"] or ""
    yield "TY", kind or "GEN"
    yield "TI", record["title"]
    yield from (("AU", author) for author in record["authors"])
    yield "PY", date[:4]
    yield "DA", date.replace("-", "/") if "-" in date else None
    yield "T2" if record["type"] in _IN_A_PERIODICAL else "PB", record["publisher"]
    yield "AB", record["synopsis"]
    yield "DO", record["doi"]
    yield "LA", record["language"]
    yield from (("KW", keyword) for keyword in record["author_keywords"])
    yield "UR", record["url"]
    for name, value in extras_of(record, (*_CARRIED, "type") if kind else _CARRIED).items():
        yield _EXTRA_TAG, f"kb-{name}: {value}"
