"""Lays out the words that OCR found, given in the hOCR format, as those of any other page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

from lxml import etree

from crawler.reading.limits import OCR_PIXELS
from crawler.reading.pdf.layout import Line, Sheet, laid_out

# Confidence is in per cent. What falls below these is usually a part of a picture.
_LEAST_CONFIDENCE = 50
_SURE_CONFIDENCE = 80
_FEW_LETTERS = 3
_SAME_SIZE = 1.18  # lines in one type are measured this far apart
_CAPITAL_HEIGHT = 0.72  # of the type's size
_COLUMN_GAP = 1.6  # ems


@dataclass(frozen=True, slots=True)
class WordRun:
    words: Sequence[Line]  # side by side
    worth: int  # how many of its letters were read with confidence

    def collides_with(self, other: "WordRun") -> bool:
        ours, theirs = self.words[0], other.words[0]
        is_level = ours.y - _CAPITAL_HEIGHT * ours.size < theirs.y and theirs.y - _CAPITAL_HEIGHT * theirs.size < ours.y
        return is_level and ours.left < other.words[-1].right and theirs.left < self.words[-1].right


Area = list[WordRun]
"""What tesseract took for one column or box."""


@dataclass(frozen=True, slots=True)
class ScannedPage:
    lines: list[str]  # in the order of reading
    sheet: Sheet


def scanned_page(readings: Sequence[bytes], width: float, height: float) -> ScannedPage:
    """Takes the best reading of the page, and mends it from the others."""
    points = max(width, height) / OCR_PIXELS
    areas, *others = sorted((_areas(hocr, points) for hocr in readings), key=lambda areas: -sum(map(_worth, areas)))
    for other in others:
        areas = _mended(areas, other)
    areas = _in_even_sizes(areas)
    # An area may span columns that tesseract did not tell apart.
    blocks = (block for area in areas for block in laid_out(_words_of([area]), width, height).blocks)
    return ScannedPage([line.text for block in blocks for line in block], laid_out(_words_of(areas), width, height))


def _areas(hocr: bytes, points: float) -> list[Area]:
    root = etree.fromstring(hocr, etree.XMLParser(resolve_entities=False))
    return [
        [run for line in area.iterfind("{*}p/{*}span") for run in _runs(line, points)]
        for area in root.iterfind(".//{*}div[@class='ocr_carea']")
    ]


def _runs(line: etree._Element, points: float) -> Iterator[WordRun]:
    properties = _properties(line)
    if "x_size" not in properties or "textangle" in properties:
        return
    left, _, right, bottom = properties["bbox"]
    slope, offset = properties.get("baseline", (0, 0))
    baseline = bottom + offset + slope * (right - left) / 2  # at the middle, since a scan is seldom straight
    measured = max(1, properties["x_size"][0])
    for words in _parted(list(filter(_is_word, line)), _COLUMN_GAP * measured):
        boxes = [_properties(word)["bbox"] for word in words]
        letters = sum(character.isalnum() for word in words for character in _text(word))
        if letters and median(map(_confidence, words)) >= (
            _LEAST_CONFIDENCE if letters > _FEW_LETTERS else _SURE_CONFIDENCE
        ):
            tall = sorted(baseline - box[1] for box in boxes)[len(boxes) // 2] / _CAPITAL_HEIGHT
            size = points * min(max(tall, 0.85 * measured), 1.1 * measured)
            placed = [
                Line(f" {_text(word)}", size, False, box[0] * points, box[2] * points, baseline * points)
                for word, box in zip(words, boxes, strict=True)
            ]
            yield WordRun(placed, sum(len(_text(word)) for word in words if _confidence(word) >= _SURE_CONFIDENCE))


def _parted(words: list[etree._Element], gap: float) -> Iterator[list[etree._Element]]:
    start = 0
    for end in range(1, len(words) + 1):
        if end == len(words) or _properties(words[end])["bbox"][0] - _properties(words[end - 1])["bbox"][2] > gap:
            yield words[start:end]
            start = end


def _is_word(word: etree._Element) -> bool:
    """Rules, specks and logos come out as stray marks and letters."""
    text = _text(word)
    if not any(map(str.isalnum, text)):
        return text in ("&", "-", "–", "—", "©", "/") and _confidence(word) >= _SURE_CONFIDENCE
    return len(text) > 2 or _confidence(word) >= _LEAST_CONFIDENCE


def _in_even_sizes(areas: list[Area]) -> list[Area]:
    """A line takes the size of an earlier one if the two are nearly the same."""
    sizes: list[float] = []

    def evened(run: WordRun) -> WordRun:
        own = max(1, round(run.words[0].size, 1))
        sizes.append(next((size for size in reversed(sizes) if 1 / _SAME_SIZE < own / size < _SAME_SIZE), own))
        return replace(run, words=[replace(word, size=sizes[-1]) for word in run.words])

    return [list(map(evened, area)) for area in areas]


def _mended(areas: list[Area], other: list[Area]) -> list[Area]:
    """Adds what the other reading found where this found nothing, or found far less."""
    known = [run for area in areas for run in area]
    better: dict[int, Area] = {}
    added: list[Area] = []
    for area in other:
        added.append([])
        for run in area:
            rivals = [old for old in known if run.collides_with(old)]
            if run.worth <= _FEW_LETTERS + _worth(rivals):
                continue
            for rival in rivals:
                better.setdefault(id(rival), [])
            (better[id(rivals[0])] if rivals else added[-1]).append(run)
    return [*([new for run in area for new in better.get(id(run), [run])] for area in areas), *added]


def _worth(area: Area) -> int:
    return sum(run.worth for run in area)


def _words_of(areas: list[Area]) -> Iterator[Line]:
    return (word for area in areas for run in area for word in run.words)


def _confidence(word: etree._Element) -> float:
    return _properties(word)["x_wconf"][0]


def _properties(element: etree._Element) -> dict[str, list[float]]:
    """hOCR keeps them in the title: "bbox 10 20 110 40; x_wconf 96"."""
    entries = (entry.split() for entry in element.get("title", "").split(";"))
    return {name: list(map(float, values)) for name, *values in filter(None, entries)}


def _text(word: etree._Element) -> str:
    return "".join(map(str, word.itertext())).strip()
