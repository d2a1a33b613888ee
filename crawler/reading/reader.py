"""The one way in: skim every file, and study those that are on topic."""

from contextlib import suppress
from dataclasses import replace
from typing import Self

from canon.url_causes import UrlCause
from crawler.reading import tesseract
from crawler.reading.document import Document, ServiceUnavailable, Source, Unreadable, UnsupportedFormat
from crawler.reading.formats import format_of
from crawler.reading.html.parse_cost import MAX_QUICK_BYTES, is_light
from crawler.reading.html.study import study_page
from crawler.reading.limits import CHILD_SECONDS, MAX_FILE_BYTES, OCR_SECONDS
from crawler.reading.parser_process import ParserProcess
from crawler.reading.parsers import draw_first_page, parse, parse_scan, study_file
from crawler.reading.sentences import sentences
from crawler.reading.services.grobid import Grobid
from crawler.reading.services.tika import read_with_tika


class Reader:
    """Threads may share one. Make it after forking, and close it to end its child processes.

    With `ocr`, scans are read on the spot if tesseract is installed. That can take minutes, so a crawl leaves it off.
    """

    def __init__(self, tika_url: str = "", grobid_url: str = "", *, ocr: bool = False) -> None:
        self._child = ParserProcess()
        self._ocr_child = ParserProcess(OCR_SECONDS + CHILD_SECONDS) if ocr else None
        self._tika_url = tika_url
        self._grobid = Grobid(grobid_url) if grobid_url else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._child.close()
        if self._ocr_child:
            self._ocr_child.close()

    def is_quick(self, source: Source) -> bool:
        """Whether `skim` and `study` take milliseconds here, or else wait on the child process or a service."""
        return _is_quick(source, format_of(source))

    def skim(self, source: Source) -> Document:
        """The title, main text and links. Raises Unreadable."""
        if not source.body:
            raise Unreadable("The file is empty.", cause=UrlCause.EMPTY_FILE)
        if len(source.body) > MAX_FILE_BYTES:
            raise Unreadable(f"The file is larger than {MAX_FILE_BYTES // 2**20} MB.", cause=UrlCause.TOO_LARGE)
        try:
            return self._parsed(source)
        except UnsupportedFormat as ours:
            return self._read_otherwise(source, ours)

    def study(self, source: Source, document: Document) -> Document:
        """The best text, the bibliography, and whether it is a resource at all. If that fails, a note says why."""
        try:
            if document.format == "html":
                return study_page(document) if is_light(source.body) else self._child.run(study_page, document)
            if document.format == "pdf" and self._grobid:
                document = self._grobid.improve(document, source.body)
            if document.format == "pdf":
                with suppress(Unreadable):
                    document = replace(document, thumbnail=self._child.run(draw_first_page, source.body))
            return study_file(document)
        except Exception as error:
            if isinstance(error, MemoryError) or (isinstance(error, Unreadable) and error.cause == UrlCause.OWN_FAULT):
                raise  # it says nothing about the page, which is tried again
            cause = str(error) if isinstance(error, Unreadable) else f"Its reader stopped with {type(error).__name__}."
            return replace(document, notes=(*document.notes, f"Only the title and text could be read. {cause}"))

    def _parsed(self, source: Source) -> Document:
        name = format_of(source)
        if name == "unknown":
            raise UnsupportedFormat("The file is not in a format that can be read.")
        return parse(source, name) if _is_quick(source, name) else self._child.run(parse, source, name)

    def _read_otherwise(self, source: Source, ours: UnsupportedFormat) -> Document:
        """Tries OCR and then Tika. A scan that neither reads keeps its cause, by which it is found for OCR later."""
        is_scan = ours.cause is UrlCause.NO_TEXT
        has_ocr = is_scan and tesseract.is_installed()
        if has_ocr and self._ocr_child:
            try:
                return self._ocr_child.run(parse_scan, source)
            except UnsupportedFormat as failure:
                ours = failure
        advice = f" {tesseract.HOW_TO_INSTALL}" if is_scan and not has_ocr else ""
        if not self._tika_url:
            raise UnsupportedFormat(f"{ours}{advice}", cause=ours.cause) from ours
        try:
            return read_with_tika(source, self._tika_url)
        except Unreadable as theirs:
            reasons = f"{ours} {theirs}{advice}"
            if isinstance(theirs, ServiceUnavailable) and not has_ocr:
                raise ServiceUnavailable(reasons) from theirs
            raise Unreadable(reasons, cause=UrlCause.NO_TEXT if is_scan else UrlCause.TIKA_FAILED) from theirs


def warm_up() -> None:
    """Does the slow imports, so that a worker can pay for them once, before it forks."""
    sentences("Ready.")


def _is_quick(source: Source, format_name: str) -> bool:
    if format_name == "html":
        return is_light(source.body)
    return format_name in ("text", "csv") and len(source.body) <= MAX_QUICK_BYTES
