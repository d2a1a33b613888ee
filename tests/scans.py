"""PDFs that are only pictures of their pages."""

from io import BytesIO

import pypdfium2

from tests.files import pdf


def scanned(*pages):
    """Each page is a list of tests.files.Text."""
    first, *rest = (page.render(scale=2).to_pil() for page in pypdfium2.PdfDocument(pdf(*pages)))
    first.save(file := BytesIO(), "PDF", resolution=144, save_all=True, append_images=rest)
    return file.getvalue()
