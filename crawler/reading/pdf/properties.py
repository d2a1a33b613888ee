"""What a PDF states about itself, in its information dictionary and its XMP packet."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from lxml import etree

from crawler.reading.bibliography import doi_in
from crawler.reading.text import one_line
from crawler.reading.titles import real_title

_XMP_START, _XMP_END = b"<x:xmpmeta", b"</x:xmpmeta>"
_MAX_XMP_BYTES = 200_000
_MAX_PACKETS = 50
_SCANNER = re.compile(r"scan|capture|\bocr|abbyy|finereader|omnipage|tesseract", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class PdfProperties:
    title: str
    authors: tuple[str, ...]
    created: str
    keywords: str
    doi: str
    journal: str
    is_scanned: bool = False  # going by the program that made it


def properties_of(pdf: Any, body: bytes) -> PdfProperties:
    info: dict[str, str] = {}
    with suppress(UnicodeDecodeError):
        info = {key: one_line(value) for key, value in pdf.get_metadata_dict().items()}
    packet = _packet(body, info.get("Title", ""))
    return PdfProperties(
        title=real_title(info.get("Title", "")),
        authors=_values(packet, "creator") or (info.get("Author", ""),),
        created=info.get("CreationDate", ""),
        keywords=info.get("Keywords", ""),
        doi=doi_in(" ".join([*_values(packet, "doi"), info.get("Subject", "")])),
        journal=" ".join(_values(packet, "publicationName")[:1]),
        is_scanned=bool(_SCANNER.search(f"{info.get('Creator')} {info.get('Producer')}")),
    )


def _packet(body: bytes, title: str) -> etree._Element | None:
    """Pictures in the file have packets too, so the work's own is the last that has its title."""
    end = len(body)
    for _ in range(_MAX_PACKETS if title else 0):
        if (end := body.rfind(_XMP_END, 0, end)) < 0:
            break
        xml = body[max(0, body.rfind(_XMP_START, max(0, end - _MAX_XMP_BYTES), end)) : end][:_MAX_XMP_BYTES]
        with suppress(etree.XMLSyntaxError):
            packet = etree.fromstring(xml + _XMP_END, etree.XMLParser(resolve_entities=False))
            if title in _values(packet, "title"):
                return packet
    return None


def _values(packet: etree._Element | None, name: str) -> tuple[str, ...]:
    fields = packet.findall(f".//{{*}}Description/{{*}}{name}") if packet is not None else []
    return tuple(filter(None, (one_line(item.text or "") for field in fields for item in field.iter("{*}*"))))
