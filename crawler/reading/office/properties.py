"""The properties that a file keeps about itself: title, author and so on."""

import re
from dataclasses import dataclass
from io import BytesIO
from zipfile import ZipFile

import anydoc
import olefile
from lxml import etree
from resiliparse.parse.encoding import bytes_to_str

from crawler.reading.office.blocks import Contents
from crawler.reading.text import one_line

_PARTS = ("docProps/core.xml", "meta.xml")
_MAX_PART_BYTES = 5 * 2**20
_RTF_HEAD_BYTES = 500_000
_CODE_PAGES = {-535: "utf-8", 65001: "utf-8", 1200: "utf-16-le", 10000: "mac-roman"}


@dataclass(frozen=True, slots=True)
class OfficeProperties:
    title: str = ""
    authors: tuple[str, ...] = ()
    date: str = ""
    description: str = ""
    keywords: tuple[str, ...] = ()
    publisher: str = ""
    language: str = ""
    identifier: str = ""


def properties_of(body: bytes) -> OfficeProperties:
    try:
        if body.startswith(b"PK"):
            return _of_archive(body)
        return _of_compound_file(body) if body.startswith(olefile.MAGIC) else _of_rtf(body)
    except Exception:  # noqa: BLE001 - broken properties, however broken, must not cost a readable text
        return OfficeProperties()


def _of_archive(body: bytes) -> OfficeProperties:
    """Office Open XML, OpenDocument and EPUB all use Dublin Core's names."""
    with ZipFile(BytesIO(body)) as archive:
        part = next(name for name in archive.namelist() if name in _PARTS or name.endswith(".opf"))
        with archive.open(part) as file:
            root = etree.fromstring(file.read(_MAX_PART_BYTES), etree.XMLParser(resolve_entities=False))
    fields: dict[str, list[str]] = {}
    for element in root.iter("{*}*"):
        if value := one_line(element.text or ""):
            fields.setdefault(etree.QName(element).localname, []).append(value)

    def every(*names: str) -> tuple[str, ...]:
        return next((tuple(fields[name]) for name in names if name in fields), ())

    def first(*names: str) -> str:
        return next(iter(every(*names)), "")

    return OfficeProperties(
        title=first("title"),
        authors=every("initial-creator", "creator"),  # in OpenDocument, the creator is whoever saved it last
        date=first("date", "modified", "created", "creation-date"),
        description=first("description"),
        keywords=every("keywords", "keyword") or (every("subject") if part.endswith(".opf") else ()),
        publisher=first("publisher"),
        language=first("language"),
        identifier=" ".join(every("identifier")),
    )


def _of_compound_file(body: bytes) -> OfficeProperties:
    with olefile.OleFileIO(BytesIO(body)) as file:
        summary = file.get_metadata()

    def text(value: bytes | str | None) -> str:
        if isinstance(value, bytes):
            value = bytes_to_str(value, _CODE_PAGES.get(summary.codepage, f"cp{summary.codepage or 1252}"))
        return one_line(value or "")

    saved = summary.last_saved_time or summary.create_time
    return OfficeProperties(
        title=text(summary.title),
        authors=(text(summary.author),),
        date=saved.isoformat() if saved and saved.year > 1980 else "",  # "never" is written as 1601
        description=text(summary.comments),
        keywords=(text(summary.keywords),),
    )


def _of_rtf(body: bytes) -> OfficeProperties:
    head = body[:_RTF_HEAD_BYTES]
    code_page = re.search(rb"\\ansicpg\d+", head)

    def text(name: bytes) -> str:
        """Has anydoc read the field as a document of its own, since it is escaped just as the text is."""
        fields = re.findall(rb"\{\\%s\b ?((?:[^{}]|\{[^{}]{0,2000}\}){1,2000})\}" % name, head)
        rtf = b"{\\rtf1\\ansi%s %s\\par}" % (code_page[0] if code_page else b"", fields[-1]) if fields else b""
        return " ".join(Contents(anydoc.to_document(rtf, "rtf")).lines) if rtf else ""

    saved = re.search(rb"\\(?:rev|crea)tim ?\\yr(\d{4}) ?\\mo(\d\d?) ?\\dy(\d\d?)", head)
    return OfficeProperties(
        title=text(b"title"),
        authors=(text(b"author"),),
        date=b"-".join(saved.groups()).decode() if saved else "",
        keywords=(text(b"keywords"),),
    )
