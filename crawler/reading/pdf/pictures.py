"""Draws pages of a PDF. pdfium is not thread-safe, so this runs only in the child process."""

from contextlib import closing
from io import BytesIO
from typing import Any

import pypdfium2
from PIL.Image import Image

from crawler.reading.limits import THUMBNAIL_PIXELS

_JPEG_QUALITY = 70


def picture_of(page: Any, long_side_pixels: int) -> Image:
    picture: Image = page.render(scale=long_side_pixels / max(page.get_size())).to_pil()
    return picture


def thumbnail_of(body: bytes) -> bytes:
    """A JPEG of the first page."""
    with closing(pypdfium2.PdfDocument(body)) as pdf, closing(pdf[0]) as page:
        picture_of(page, THUMBNAIL_PIXELS).save(jpeg := BytesIO(), "JPEG", quality=_JPEG_QUALITY, optimize=True)
    return jpeg.getvalue()
