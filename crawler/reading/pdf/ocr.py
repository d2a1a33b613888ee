"""Has tesseract read the pages of a scan, within limits of pages and time."""

import subprocess
import time
from contextlib import closing, suppress
from io import BytesIO
from typing import Any

import pypdfium2
from langcodes import Language
from lxml import etree

from crawler.reading import tesseract
from crawler.reading.bibliography import language_of
from crawler.reading.limits import MAX_OCR_PAGES, OCR_PIXELS, OCR_SECONDS
from crawler.reading.pdf.hocr import ScannedPage, scanned_page
from crawler.reading.pdf.pictures import picture_of

_MAX_LANGUAGES = 3  # each one more is slower, and no more exact
_WORDS_TO_TELL_LANGUAGE = 60


def scanned_pages(pdf: Any, installed: list[str]) -> list[ScannedPage]:
    """The first pages and the last, as far as time allows. A page that fails costs only itself."""
    deadline = time.monotonic() + OCR_SECONDS
    languages, is_settled = installed[:_MAX_LANGUAGES], len(installed) == 1
    pages = []
    for number in sorted({*range(min(len(pdf), MAX_OCR_PAGES - 1)), len(pdf) - 1}):
        if time.monotonic() >= deadline:
            break
        with suppress(pypdfium2.PdfiumError, subprocess.SubprocessError, etree.XMLSyntaxError):
            with closing(pdf[number]) as page:
                size = page.get_size()
                picture_of(page, OCR_PIXELS).save(picture := BytesIO(), "PPM")  # in grey, coloured type is lost
            # A cover has type on colours and pictures, and each way of telling ink from paper finds other words.
            readings = [
                tesseract.hocr_of(picture.getvalue(), languages, deadline - time.monotonic(), local_contrast=is_local)
                for is_local in ((False,) if number else (False, True))
            ]
            pages.append(scanned_page(readings, *size))
            if not is_settled and pages[-1].sheet.words >= _WORDS_TO_TELL_LANGUAGE:
                languages, is_settled = languages_for(" ".join(pages[-1].lines), installed), True
    return pages


def languages_for(text: str, installed: list[str]) -> list[str]:
    """The text's own language alone if tesseract has it, and otherwise the first few that it has."""
    code = language_of(text)
    own = Language.get(code).to_alpha3() if code and Language.get(code).is_valid() else ""
    return [own] if own in installed else installed[:_MAX_LANGUAGES]
