"""Tells a file's format from its content. Servers and file names are believed only where content cannot tell."""

import codecs
import re
from pathlib import PurePosixPath

from crawler.reading.document import Source
from crawler.reading.titles import file_name

_HEAD_BYTES = 4096
# Office files are archives, and looking inside one is a job for the child process.
_SIGNATURES = {b"PK\x03\x04": "office", b"\xd0\xcf\x11\xe0": "office", b"{\\rtf": "office", b"%!PS": "unknown"}
_PDF = re.compile(rb"%PDF-\d")
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f\x00]")
_PAGE_OPENING = re.compile(r"<(?:!doctype html|html|head|body|title|meta|frameset)[\s>]", re.IGNORECASE)
_ANY_TAG = re.compile(r"<(?:p|div|a|h[1-6]|table|br|img|script|ul|span|iframe|article|main|center)[\s>/]", re.I)
_NOT_PROSE_TYPE = re.compile(r"json|javascript|text/css|xml|calendar|vcard")


def format_of(source: Source) -> str:
    """One of "html", "pdf", "office", "csv", "text" and "unknown"."""
    head = source.body[:_HEAD_BYTES]
    media_type = source.content_type.partition(";")[0].strip().lower()
    suffix = PurePosixPath(file_name(source)).suffix.lower()
    if found := next((name for mark, name in _SIGNATURES.items() if head.lstrip().startswith(mark)), ""):
        return found
    # Readers allow a few stray bytes before a PDF's header, but a page may also just mention one.
    if (header := _PDF.search(head, 0, 1024)) and (
        not head[: header.start()].strip() or b"%%EOF" in source.body[-1024:]
    ):
        return "pdf"
    is_wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    opening = head.decode("utf-16" if is_wide else "utf-8-sig", errors="replace").lstrip()
    if _is_page(opening, is_said_to_be="html" in media_type or (not media_type and "htm" in suffix)):
        return "html"
    if not is_wide and len(_CONTROL.findall(head)) > len(head) // 100:
        return "unknown"
    if opening.startswith(("<?xml", "<svg", "<rss", "<feed")) or _NOT_PROSE_TYPE.search(media_type):
        return "unknown"
    return "csv" if suffix in (".csv", ".tsv") or media_type.endswith(("csv", "separated-values")) else "text"


def _is_page(opening: str, *, is_said_to_be: bool) -> bool:
    if opening.startswith("<?xml") and not re.search("<html[\\s>]", opening, re.IGNORECASE):
        return False
    if not is_said_to_be and not opening.startswith("<"):
        return False
    is_markup = opening.startswith("<") and (is_said_to_be or opening.startswith("<!--"))
    return is_markup or bool(_PAGE_OPENING.search(opening) or _ANY_TAG.search(opening))
