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
from crawler.reading import tesseract
from crawler.reading.bibliography import after_label
from crawler.reading.document import Document, Source, Unreadable, UnsupportedFormat
from crawler.reading.limits import MAX_LINKS, MAX_PDF_PAGES, MAX_TEXT_CHARS
from crawler.reading.links import gathered, written_out
from crawler.reading.pdf.description import with_description
from crawler.reading.pdf.front_matter import FrontMatter
from crawler.reading.pdf.layout import Sheet, sheet_of
from crawler.reading.pdf.ocr import scanned_pages
from crawler.reading.pdf.properties import properties_of
from crawler.reading.pdf.prose import Dehyphenator, printed_lines, reflowed
from crawler.reading.pdf.title import COVER_WORDS, title_on
from crawler.reading.text import paragraphs
from crawler.reading.titles import title_from_outside

_FRONT_PAGES = 2
_FRONT_PAGES_BEHIND_A_COVER = 4
_LAST_PAGE_FOR_ABSTRACT = 12
_MAX_SLIDE_WORDS = 120
_MIN_LETTERS_A_PAGE = 5
_MIN_SCANNED_LETTERS = 20
_MIN_POSTER_POINTS = 1600  # the long side of A2 is 1,684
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
        stated, count = properties_of(pdf, source.body), len(pdf)
    title = title_on(sheets, stated.title, mender)
    front = FrontMatter(
        list(filter(None, pages)),
        sheets,
        title,
        stated,
        mender,
        is_scan=stated.is_scanned,
        has_picture_cover=not pages[0],
    )
    notes = (f"Only the first {len(pages):,} of its {count:,} pages were read.",) if len(pages) < count else ()
    return replace(_document(source, text, front, targets, count), notes=notes)


def read_scan(source: Source) -> Document:
    """Reads a PDF from pictures of its pages, which takes some seconds for each."""
    if not (languages := tesseract.installed_languages()):
        raise UnsupportedFormat(
            "The PDF needs OCR, and tesseract does not run or has no languages.", cause=UrlCause.NO_TEXT
        )
    with closing(_opened(source.body)) as pdf:
        scanned = scanned_pages(pdf, languages)
        stated, count = properties_of(pdf, source.body), len(pdf)
    printed = [page for page in scanned if page.sheet.lines and page.lines]
    pages = [page.lines for page in printed]
    mender = Dehyphenator(pages)
    text = paragraphs(reflowed(pages, mender))
    if sum(map(str.isalnum, text)) < _MIN_SCANNED_LETTERS:
        raise UnsupportedFormat("The PDF has no text, and OCR found none in its pictures.", cause=UrlCause.NO_TEXT)
    sheets = [printed[number].sheet for number in _front_pages(pages)]
    front = FrontMatter(pages, sheets, title_on(sheets, stated.title, mender), stated, mender, is_scan=True)
    extent = f"{len(scanned):,} of its {count:,} pages were" if len(scanned) < count else "It was"
    return replace(_document(source, text, front, [], count), notes=(f"{extent} read by OCR, which makes mistakes.",))


def _document(source: Source, text: str, front: FrontMatter, targets: list[tuple[str, str]], count: int) -> Document:
    document = Document(
        url=source.url,
        format="pdf",
        title=front.properties.title or title_from_outside(source, text),
        text=text,
        links=gathered([*targets, *written_out(text)], source.url),
        pages=count,
        type=_form(front.sheets, count, words_a_page=text.count(" ") / len(front.pages)),
    )
    return with_description(document, front)


def _form(sheets: Sequence[Sheet], pages: int, words_a_page: float) -> PublicationType:
    """What the look of the pages suggests."""
    if pages == 1 and max(sheets[0].width, sheets[0].height) >= _MIN_POSTER_POINTS:
        return PublicationType.POSTER
    if len(sheets) < 2:
        return PublicationType.OTHER
    if words_a_page < _MAX_SLIDE_WORDS and all(sheet.width > 1.2 * sheet.height for sheet in sheets):
        return PublicationType.PRESENTATION
    return PublicationType.REPORT if sheets[0].words <= COVER_WORDS else PublicationType.OTHER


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
