"""Reads a PDF. pdfium is not thread-safe, so this runs only in the child process."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from ctypes import byref, c_int, create_string_buffer
from dataclasses import replace
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from canon.publications import PublicationType
from canon.url_causes import UrlCause
from crawler.reading.bibliography import after_label, keywords_in
from crawler.reading.dates import date_of
from crawler.reading.document import Document, Source, Unreadable, UnsupportedFormat
from crawler.reading.limits import MAX_LINKS, MAX_PDF_PAGES, MAX_TEXT_CHARS
from crawler.reading.links import gathered, written_out
from crawler.reading.names import credited, people
from crawler.reading.pdf.abstract import is_opening, keywords_on, labelled_abstract, unlabelled_abstract
from crawler.reading.pdf.authors import authors_on, organisation_on
from crawler.reading.pdf.imprint import doi_on, journal_on, published_on
from crawler.reading.pdf.layout import Sheet, sheet_of
from crawler.reading.pdf.properties import PdfProperties, properties_of
from crawler.reading.pdf.prose import Dehyphenator, printed_lines, reflowed
from crawler.reading.pdf.title import COVER_WORDS, Title, title_on
from crawler.reading.text import paragraphs, squeezed
from crawler.reading.titles import title_from_outside

_FRONT_PAGES = 2
_FRONT_PAGES_BEHIND_A_COVER = 4
_LAST_PAGE_FOR_ABSTRACT = 12
_MAX_SLIDE_WORDS = 120
_MIN_LETTERS_A_PAGE = 5
_MAX_URI_BYTES = 4096
_SAMPLE_CHARS = 20_000
_DINGBAT = re.compile("[\u2460-\u27bf\ufffd]")


def read_pdf(source: Source) -> Document:
    with closing(_opened(source.body)) as pdf:
        pages, targets = _contents(pdf)
        mender = Dehyphenator(pages)
        text = paragraphs(reflowed(pages, mender))
        _insist_on_text(text, len(pages), source.body)
        sheets = [_sheet(pdf[number]) for number in _front_pages(pages)]
        embedded = properties_of(pdf, source.body)
        count = len(pdf)
    document = Document(
        url=source.url,
        format="pdf",
        title=embedded.title or title_from_outside(source, text),
        text=text,
        links=gathered([*targets, *written_out(text)], source.url),
        pages=count,
        type=_form(sheets, words_a_page=text.count(" ") / len(pages)),
        notes=(f"Only the first {len(pages):,} of its {count:,} pages were read.",) if len(pages) < count else (),
    )
    return _with_bibliography(document, sheets, embedded, mender)


def _form(sheets: Sequence[Sheet], words_a_page: float) -> PublicationType:
    """What the look of the pages suggests."""
    if len(sheets) < 2:
        return PublicationType.OTHER
    if words_a_page < _MAX_SLIDE_WORDS and all(sheet.width > 1.2 * sheet.height for sheet in sheets):
        return PublicationType.PRESENTATION
    return PublicationType.REPORT if sheets[0].words <= COVER_WORDS else PublicationType.OTHER


def _with_bibliography(
    document: Document, sheets: list[Sheet], embedded: PdfProperties, mender: Dehyphenator
) -> Document:
    title = title_on(sheets, embedded.title, mender)
    document = replace(
        document,
        authors=credited(name for author in embedded.authors for name in people(author)),
        published=published_on(sheets, title) or date_of(embedded.created)[:4],
        abstract=labelled_abstract(sheets, mender),
        author_keywords=keywords_on(sheets, mender) or keywords_in([embedded.keywords]),
        doi=embedded.doi or doi_on(sheets),
        publisher=embedded.journal,
    )
    if title is None:
        return document
    authors, journal = authors_on(sheets, title, embedded.authors), embedded.journal or journal_on(sheets, title)
    is_cover = sheets[title.page].words <= COVER_WORDS
    is_introduced = not is_cover and any(is_opening(line) for line in sheets[title.page].lines)
    is_paper = bool(document.doi or (authors and (journal or document.author_keywords or is_introduced)))
    issuer = "" if (is_paper or (authors and document.abstract)) and not is_cover else organisation_on(sheets, title)
    return replace(
        document,
        title=document.title if _outranks(embedded.title, title, sheets) else title.text,
        authors=authors or credited([issuer]) or document.authors,
        abstract=document.abstract or (unlabelled_abstract(sheets, title, mender) if is_paper else ""),
        publisher=journal or issuer,
    )


def _outranks(embedded: str, title: Title, sheets: Sequence[Sheet]) -> bool:
    """Whether the embedded title is the better guess, since nothing on the page is set apart as a title."""
    lines = sheets[title.page].lines
    is_plain = all(line.size >= title.lines[0].size and line.bold == title.lines[0].bold for line in lines)
    return bool(embedded) and is_plain and squeezed(embedded) != squeezed(title.text)


def _opened(body: bytes) -> Any:
    try:
        return pypdfium2.PdfDocument(body)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise Unreadable("The PDF is encrypted, and needs a password.", cause=UrlCause.ENCRYPTED) from error
        raise UnsupportedFormat(
            "The PDF is cut short." if _is_cut_short(body) else "The PDF is damaged.", cause=UrlCause.DAMAGED
        ) from error


def _is_cut_short(body: bytes) -> bool:
    return b"%%EOF" not in body[-2048:]


def _insist_on_text(text: str, pages: int, body: bytes) -> None:
    if len(_DINGBAT.findall(text, 0, _SAMPLE_CHARS)) > len(text[:_SAMPLE_CHARS]) / 3:
        raise UnsupportedFormat("The PDF's text is scrambled by its fonts, and would need OCR.", cause=UrlCause.NO_TEXT)
    if sum(map(str.isalnum, text[:_SAMPLE_CHARS])) < _MIN_LETTERS_A_PAGE * pages:
        scanned = "The PDF has no text. It is probably a scan, and would need OCR."
        if _is_cut_short(body):
            raise UnsupportedFormat("The PDF is cut short.", cause=UrlCause.DAMAGED)
        raise UnsupportedFormat(scanned, cause=UrlCause.NO_TEXT)


def _contents(pdf: Any) -> tuple[list[list[str]], list[tuple[str, str]]]:
    """The printed lines of each page, and the target and text of each link."""
    pages: list[list[str]] = []
    targets: list[tuple[str, str]] = []
    chars = 0
    while len(pages) < min(len(pdf), MAX_PDF_PAGES) and chars < MAX_TEXT_CHARS:
        text = ""
        with (
            suppress(pypdfium2.PdfiumError),  # a broken page costs only itself
            closing(pdf[len(pages)]) as page,
            closing(page.get_textpage()) as textpage,
        ):
            text = textpage.get_text_range()
            targets += _links(pdf, page, textpage) if len(targets) < MAX_LINKS else ()
        pages.append(printed_lines(text))
        chars += len(text)
    return pages, targets


def _links(pdf: Any, page: Any, textpage: Any) -> Iterator[tuple[str, str]]:
    position, link, box = c_int(0), pdfium.FPDF_LINK(), pdfium.FS_RECTF()
    uri = create_string_buffer(_MAX_URI_BYTES)
    while pdfium.FPDFLink_Enumerate(page, byref(position), byref(link)):
        action = pdfium.FPDFLink_GetAction(link)
        if action and 1 < pdfium.FPDFAction_GetURIPath(pdf, action, uri, len(uri)) <= len(uri):
            pdfium.FPDFLink_GetAnnotRect(link, box)
            yield (
                uri.value.decode(errors="replace"),
                textpage.get_text_bounded(box.left, box.bottom, box.right, box.top),
            )


def _front_pages(pages: Sequence[Sequence[str]]) -> list[int]:
    """The pages that are worth laying out: the first few with text, and a later one that is headed "Abstract"."""
    printed = [number for number, page in enumerate(pages) if page]
    is_cover = sum(len(line.split()) for line in pages[printed[0]]) <= COVER_WORDS
    count = _FRONT_PAGES_BEHIND_A_COVER if is_cover else _FRONT_PAGES
    later = printed[count:_LAST_PAGE_FOR_ABSTRACT] if is_cover else []
    headed = [number for number in later if any(after_label(line, "abstract") == "" for line in pages[number][:8])]
    return printed[:count] + headed[:1]


def _sheet(page: Any) -> Sheet:
    with closing(page), closing(page.get_textpage()) as textpage:
        return sheet_of(textpage.raw, page.get_bbox(), page.get_rotation())
