"""A sample page as a PDF. It uses only the fonts that every reader has, so the file is a few lines of text."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from knowledgebase.samples.pages import long_date
from knowledgebase.samples.sites import SamplePage, SampleSite

# In points, on A4 paper.
WIDTH, HEIGHT, MARGIN = 595, 842, 72
COVER_TOP = 560
FONTS = ("Helvetica", "Helvetica-Bold")
NOTICE = "A model-written sample for the knowledgebase demo. The organisation and its findings are invented."


@dataclass(frozen=True, slots=True)
class Block:
    text: str
    size: int = 11
    font: str = "Helvetica"


def render_pdf(site: SampleSite, page: SamplePage) -> bytes:
    front = [
        Block(page.label, 10),
        Block(page.title, 26 if page.cover else 18, "Helvetica-Bold"),
        Block(site.name, 13),
        Block(long_date(page.published), 10),
    ]
    body = [*map(_block, page.body.splitlines()), Block(NOTICE, 8)]
    if page.cover:
        return _assemble([*_sheets(front, COVER_TOP), *_sheets(body)])
    return _assemble(list(_sheets(front + body)))


def _block(line: str) -> Block:
    if line.startswith("<h2>"):
        return Block(line.removeprefix("<h2>").removesuffix("</h2>"), 13, "Helvetica-Bold")
    return Block(line)


def _sheets(blocks: list[Block], top: float = HEIGHT - MARGIN) -> Iterator[str]:
    """The drawing instructions for each sheet of paper that the blocks fill."""
    sheet, y = "", top
    for block in blocks:
        # Helvetica's letters are on average just under half as wide as the type is high.
        for line in textwrap.wrap(block.text, (WIDTH - 2 * MARGIN) * 2 // block.size, break_on_hyphens=False):
            if y < MARGIN:
                yield sheet
                sheet, y = "", HEIGHT - MARGIN
            y -= block.size * 1.35
            sheet += f"BT /{block.font} {block.size} Tf {MARGIN} {y:.0f} Td <{line.encode('cp1252').hex()}> Tj ET\n"
        y -= block.size * 0.8
    yield sheet


def _assemble(sheets: list[str]) -> bytes:
    fonts = " ".join(f"/{f} << /Type /Font /Subtype /Type1 /BaseFont /{f} /Encoding /WinAnsiEncoding >>" for f in FONTS)
    # Objects count from 1: the catalogue, the page tree, then each page followed by its contents.
    numbers = range(3, 3 + 2 * len(sheets), 2)
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(sheets)} /Kids [{' '.join(f'{number} 0 R' for number in numbers)}] "
        f"/MediaBox [0 0 {WIDTH} {HEIGHT}] /Resources << /Font << {fonts} >> >> >>",
    ]
    for number, sheet in zip(numbers, sheets, strict=True):
        objects.append(f"<< /Type /Page /Parent 2 0 R /Contents {number + 1} 0 R >>")
        objects.append(f"<< /Length {len(sheet)} >>\nstream\n{sheet}\nendstream")

    size = len(objects) + 1
    file, index = "%PDF-1.4\n", f"xref\n0 {size}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{file}{index}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(file)}\n%%EOF\n".encode("ascii")
