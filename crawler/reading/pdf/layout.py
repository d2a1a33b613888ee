"""A page of a PDF as lines and blocks of type, each with its size and place."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from ctypes import addressof, c_double, create_string_buffer
from dataclasses import dataclass
from itertools import pairwise

import pypdfium2.raw as pdfium

from crawler.reading.pdf.prose import LINE_END_HYPHENS, TEX_LIGATURES, Dehyphenator, legible

_MAX_CHARS = 15_000
_MAX_LINES = 400
# Distances are in ems: multiples of the size of the type.
_SPACE = 0.17
_GUTTER = 1.1
_MAX_LEADING = 1.75
_BOLD = re.compile(rb"bold|black|heavy|demi|cmbx|sfbx|-medi|[.-]b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Line:
    """A stretch of type on one baseline. `y` is that baseline's distance from the top of the page, in points."""

    text: str
    size: float
    bold: bool
    left: float
    right: float
    y: float
    unmarked: str = ""  # with a comma in place of each superscript, which in a byline points to an address
    face: bytes = b""  # the font of its first word
    has_lead_in: bool = False  # the second word is in another font

    def overlaps(self, other: "Line") -> bool:
        return self.left < other.right and other.left < self.right

    def is_sized_like(self, other: "Line") -> bool:
        return abs(self.size - other.size) <= 0.04 * self.size


Block = Sequence[Line]


@dataclass(frozen=True, slots=True)
class Sheet:
    width: float
    height: float
    lines: Sequence[Line]  # from the top down
    blocks: Sequence[Block]

    def below(self, line: Line) -> Iterator[Line]:
        return (other for other in self.lines if other.y > line.y + 0.5 * other.size and other.overlaps(line))

    @property
    def words(self) -> int:
        return sum(line.text.count(" ") + 1 for line in self.lines)


def text_of(block: Block, mender: Dehyphenator) -> str:
    return mender.joined([line.text for line in block])


def sheet_of(textpage: object, box: tuple[float, float, float, float], rotation: int) -> Sheet:
    """Lays out a pdfium text page, given its crop box and the degrees by which it is turned for display."""
    left, bottom, right, top = box
    width, height = (top - bottom, right - left) if rotation in (90, 270) else (right - left, top - bottom)
    words = (word for word in _words(textpage, box, rotation) if 0 <= word.y <= height and word.left < width)
    return laid_out(words, width, height)


def laid_out(words: Iterator[Line], width: float, height: float) -> Sheet:
    """Gathers words, given in the order in which they were drawn, into lines and blocks."""
    lines = sorted(map(_line, _rejoined(_runs(words)[:_MAX_LINES])), key=lambda line: (round(line.y), line.left))
    lines = [line for line in lines if line.text and not (line.text.isdigit() and line.right < 0.12 * width)]
    return Sheet(width, height, lines, _blocks(lines))


def _words(textpage: object, box: tuple[float, float, float, float], rotation: int) -> Iterator[Line]:
    """Each word, or part of one in a single style. A word that follows a space begins with one."""
    x, y, edges = c_double(), c_double(), pdfium.FS_RECTF()
    styles: dict[int, tuple[float, bytes]] = {}
    for first, last, owner, text in _spans(textpage):
        if owner not in styles:
            styles[owner] = _style(textpage, first, rotation)
        size, face = styles[owner]
        if size > 2:
            pdfium.FPDFText_GetCharOrigin(textpage, first, x, y)
            pdfium.FPDFText_GetLooseCharBox(textpage, last, edges)
            start, baseline, end = {
                0: (x.value - box[0], box[3] - y.value, edges.right - box[0]),
                90: (y.value - box[1], x.value - box[0], edges.top - box[1]),
                180: (box[2] - x.value, y.value - box[1], box[2] - edges.left),
                270: (box[3] - y.value, box[2] - x.value, box[3] - edges.bottom),
            }[rotation]
            yield Line(text, size, bool(_BOLD.search(face)), start, max(start, end), baseline, face=face)


def _spans(textpage: object) -> Iterator[tuple[int, int, int, str]]:
    """The first and last index, the text object and the text of each word."""
    first, owner, text, gap = 0, 0, "", ""
    count = min(pdfium.FPDFText_CountChars(textpage), _MAX_CHARS)
    for index in range(count):
        character = chr(min(pdfium.FPDFText_GetUnicode(textpage, index), 0x10FFFF))
        character = TEX_LIGATURES.get(character, character)
        handle = None if character.isspace() else pdfium.FPDFText_GetTextObject(textpage, index)
        current = addressof(handle.contents) if handle else 0
        if text and (current != owner or text[-1] in LINE_END_HYPHENS):
            yield first, index - 1, owner, gap + text
            text = gap = ""
        if not current:
            gap = " " if character == " " else gap
        elif text:
            text += character
        else:
            first, owner, text = index, current, character
    if text:
        yield first, count - 1, owner, gap + text


def _style(textpage: object, index: int, rotation: int) -> tuple[float, bytes]:
    """The size as printed, which is 0 for slanted stamps and sideways notes, and the name of the font."""
    matrix, name = pdfium.FS_MATRIX(), create_string_buffer(128)
    pdfium.FPDFText_GetMatrix(textpage, index, matrix)
    pdfium.FPDFText_GetFontInfo(textpage, index, name, len(name), None)
    slant = (math.degrees(math.atan2(matrix.b, matrix.a)) - rotation + 180) % 360 - 180
    height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    size = abs(pdfium.FPDFText_GetFontSize(textpage, index)) * height if abs(slant) < 5 else 0
    return round(size, 1), name.value


def _runs(words: Iterator[Line]) -> list[list[Line]]:
    """Words that were drawn one after another along a line."""
    runs: list[list[Line]] = []
    for word in words:
        if runs and _continues(runs[-1], word, widest_gap=2.5):
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _rejoined(runs: list[list[Line]]) -> list[list[Line]]:
    """Puts together the pieces of lines that were drawn out of order."""
    lines: list[list[Line]] = []
    for run in sorted(runs, key=lambda run: run[0].left):
        if line := next((line for line in lines if _continues(line, run[0], widest_gap=0.7)), None):
            line += run
        elif not any(line[0].text == run[0].text and _is_shadow(line[0], run[0]) for line in lines):
            lines.append(run)
    return lines


def _is_shadow(a: Line, b: Line) -> bool:
    return abs(a.y - b.y) + abs(a.left - b.left) < 0.3 * a.size


def _continues(run: list[Line], word: Line, widest_gap: float) -> bool:
    last = run[-1]
    size = max(last.size, word.size)
    if abs(word.y - last.y) > 0.65 * size or not -0.8 * size < word.left - last.right < widest_gap * size:
        return False
    smaller = min(last.size, word.size)
    if size > 2.2 * smaller and word.left - last.right > max(_GUTTER * smaller, 0.3 * size):
        return False  # a headline, and the column beside it
    is_drop_cap = size > 2.2 * smaller and len(last.text.strip()) == 1 and len(run) == 1
    return not (is_drop_cap and last.size > word.size) and (
        word.left - last.right < _GUTTER * size or abs(word.y - last.y) < 0.5 or not last.is_sized_like(word)
    )


def _line(words: list[Line]) -> Line:
    sizes: Counter[float] = Counter()
    for word in words:
        sizes[word.size] += 100 * sum(map(str.isalpha, word.text)) + 1
    main = next(word for word in words if word.size == sizes.most_common(1)[0][0])
    # Small capitals are drawn in two sizes, of which the larger is the size of the line.
    level = [word for word in words if abs(word.y - main.y) < 0.5 and word.text.isupper()]
    size = max(word.size for word in level) if main.text.isupper() else main.size
    gaps = sorted(word.left - before.right for before, word in pairwise(words) if word.text[0] == " ")
    # Names side by side may be parted by no more than a double space.
    wide = min(_GUTTER * size, max(0.5 * size, 2 * gaps[len(gaps) // 3])) if gaps else _GUTTER * size
    text = unmarked = ""
    for before, word in zip([words[0], *words], words, strict=False):
        piece = " " + word.text if word.left - before.right > _SPACE * size else word.text
        text += piece
        is_raised = word.size < 0.9 * size and word.y < main.y - 0.12 * size
        is_raised = is_raised or word.size < 0.58 * size  # such as the letters on an ORCID badge
        is_apart = word.left - before.right > wide
        unmarked += "," if is_raised else "," + piece if is_apart else piece
    bold = sum(len(word.text) for word in words if word.bold) * 2 > len(text)
    has_lead_in = any((word.face, word.size) != (words[0].face, words[0].size) for word in words[1:3])
    unmarked = unicodedata.normalize("NFKC", legible(unmarked))
    return Line(legible(text), size, bold, words[0].left, words[-1].right, main.y, unmarked, words[0].face, has_lead_in)


def _blocks(lines: Sequence[Line]) -> list[Block]:
    blocks: list[list[Line]] = []
    for line in lines:
        above = [block for block in blocks if block[-1].overlaps(line) and block[-1].y < line.y - 0.6 * line.size]
        block = max(above, key=lambda block: (block[-1].is_sized_like(line), block[-1].y), default=None)
        if block and block[-1].is_sized_like(line) and line.y - block[-1].y <= _MAX_LEADING * line.size:
            block.append(line)
        else:
            blocks.append([line])
    return list(blocks)
