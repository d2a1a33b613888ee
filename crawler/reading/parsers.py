"""Sends a file to the parser for its format. Each is imported when first needed, and most only in the child."""

from dataclasses import replace

from canon.publications import PublicationType
from canon.url_causes import UrlCause
from crawler.reading.bibliography import language_of
from crawler.reading.document import Document, Source, Unreadable
from crawler.reading.front_lines import TABLE_FORMATS
from crawler.reading.html.skim import skim_page
from crawler.reading.plain import read_plain
from crawler.reading.publication_type import type_of
from crawler.reading.soft_errors import obstacle

_MIN_REPORT_WORDS = 1500
_MIN_REPORT_PAGES = 5
_USUAL_TYPES = {
    **dict.fromkeys(("ppt", "pptx", "odp"), PublicationType.PRESENTATION),
    **dict.fromkeys(TABLE_FORMATS, PublicationType.DATA_SET),
    "epub": PublicationType.BOOK,
}


def parse(source: Source, format_name: str) -> Document:
    if format_name == "html":
        return skim_page(source)
    if format_name == "pdf":
        from crawler.reading.pdf.read import read_pdf

        return read_pdf(source)
    if format_name == "office":
        from crawler.reading.office.read import read_office

        return read_office(source)
    if not (document := read_plain(source, is_csv=format_name == "csv")).text:
        raise Unreadable("The file is empty.", cause=UrlCause.EMPTY_FILE)
    return document


def parse_scan(source: Source) -> Document:
    from crawler.reading.pdf.read import read_scan

    return read_scan(source)


def draw_first_page(pdf: bytes) -> bytes:
    from crawler.reading.pdf.pictures import thumbnail_of

    return thumbnail_of(pdf)


def study_file(document: Document) -> Document:
    """A file's bibliography was read with its text, so as not to parse it twice. This adds the rest."""
    is_long = document.pages >= _MIN_REPORT_PAGES or document.text.count(" ") >= _MIN_REPORT_WORDS
    usual = _USUAL_TYPES.get(document.format, document.type)
    if usual is PublicationType.OTHER and is_long:
        usual = PublicationType.REPORT
    found = obstacle(document)
    return replace(
        document,
        type=type_of(document, usual),
        language=language_of("" if document.format in TABLE_FORMATS else document.text, document.language),
        not_a_resource=found.value if found else "",
    )
