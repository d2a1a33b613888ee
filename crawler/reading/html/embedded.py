"""Finds the documents that a page shows inside itself."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl

from canon.urls import address
from crawler.reading.html.page import HtmlPage

_DOCUMENT = re.compile(r"\.(?:pdf|docx?|pptx?|xlsx?|od[tps])(?:$|[?#])", re.IGNORECASE)
_VIEWER = re.compile(r"viewer|gview|pdf\.?js|/op/(?:embed|view)\.aspx", re.IGNORECASE)
_VIEWER_PARAMETERS = ("file", "url", "src", "pdf", "doc", "document")
_SOURCES = ("src", "data", "data-src", "data-pdf", "data-pdf-url", "data-file", "value")
_HOLDERS = "frame, iframe, embed, object, object > param, [data-pdf], [data-pdf-url], [data-file], div[data-src]"
_PDF_OBJECT = re.compile(r"PDFObject\.embed\(\s*[\"']([^\"']{1,2000})")


def embedded(page: HtmlPage) -> Iterator[tuple[str, str]]:
    """Frames and documents, each as a target and its label."""
    for element in page.select(_HOLDERS):
        label = element.getattr("title") or element.getattr("aria-label") or ""
        is_wanted = element.tag in ("frame", "iframe") or "pdf" in (element.getattr("type") or "").lower()
        for target in filter(None, map(element.getattr, _SOURCES)):
            if shown := shown_by_viewer(target, page.base):
                yield shown, label
            elif is_wanted or _DOCUMENT.search(target):
                yield target, label
    yield from ((target, "") for target in _PDF_OBJECT.findall(page.html))
    if shown := shown_by_viewer(page.url, page.base):
        yield shown, ""


def shown_by_viewer(target: str, base: str) -> str:
    """The document that a viewer's address names, as in "viewer.html?file=report.pdf"."""
    if "=" not in target or not _VIEWER.search(target.partition("?")[0]) or not (viewer := address(target, base)):
        return ""
    for name, value in parse_qsl(viewer.partition("?")[2]):
        if _DOCUMENT.search(value) or (name.lower() in _VIEWER_PARAMETERS and "/" in value):
            return address(value, viewer) or ""
    return ""
