"""Decides where a title begins and ends. A cover often sets one title in several sizes and weights.

Each line near the most prominent block has odds of belonging with its neighbour. These give each run of lines its
chance. A run is likelier if it reads as a whole title, and if the work uses the same words elsewhere.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from crawler.reading.limits import MAX_TITLE_CHARS
from crawler.reading.pdf.display import (
    begins_open,
    body_size,
    contents_of,
    ends_open,
    is_byline,
    is_detail,
    is_issuer,
    is_role,
)
from crawler.reading.pdf.front_matter import FrontMatter, is_prose
from crawler.reading.pdf.layout import Block, Line, text_of
from crawler.reading.pdf.title import Title, spelt
from crawler.reading.text import squeezed, word_count
from crawler.reading.titles import is_generic, is_label
from crawler.reading.wordlists import pattern

_MAX_ADDED_LINES = 6
_MAX_OTHER_RUNS = 2
_SMALLEST = 0.4  # of the size of the line next to it
_DISPLAY_POINTS = 14
# Distances between baselines, in ems of the larger line.
_CLOSE, _NEAR, _FAR = 1.7, 2.6, 4.5
# The odds that two neighbouring lines belong together.
_ONE_PHRASE, _ONE_TYPE, _ONE_SIZE, _EITHER_WAY, _ADJACENT, _APART = 12, 4, 1.2, 0.8, 0.4, 0.12


def with_full_extent(title: Title, front: FrontMatter) -> Title:
    runs = [
        (chance_above * chance_below, [*reversed(above), *title.lines, *below])
        for chance_above, above in _extensions(title.lines[0], front, upwards=True)
        for chance_below, below in _extensions(title.lines[-1], front, upwards=False)
    ]
    texts = [text_of(lines, front.mender) for _, lines in runs]
    quoted = max(filter(front.quotes, texts), key=len, default="")
    weighed = [
        (chance * _wholeness(text) * _support(text, quoted, front), lines)
        for (chance, lines), text in zip(runs, texts, strict=True)
        if len(text) <= MAX_TITLE_CHARS or lines == list(title.lines)
    ]
    (_, best), *others = sorted(weighed, key=lambda pair: -pair[0])
    text, *other_runs = (
        spelt(lines, front.properties.title, front.mender)
        for lines in [best, *(lines for _, lines in others[:_MAX_OTHER_RUNS])]
    )
    rivals = tuple(rival for rival in title.rivals if squeezed(rival) not in squeezed(text))
    lead = title.lead if rivals else float("inf")
    return replace(title, text=text, lines=best, lead=lead, rivals=rivals, other_runs=tuple(other_runs))


def _extensions(end: Line, front: FrontMatter, *, upwards: bool) -> Iterator[tuple[float, Block]]:
    """No more lines, then one more, and so on outwards, each with the chance that the title ends just there."""
    lines: list[Line] = []
    chance = 1.0
    for line in islice(_neighbours(end, front, upwards=upwards), _MAX_ADDED_LINES):
        if not (odds := _bond(line, lines[-1] if lines else end, front)):
            break
        yield chance / (1 + odds), lines
        chance, lines = chance * odds / (1 + odds), [*lines, line]
    yield chance, lines


def _neighbours(end: Line, front: FrontMatter, *, upwards: bool) -> Iterator[Line]:
    sheet, contents = front.title_page, contents_of(front.title_page)
    for line in reversed(sheet.lines) if upwards else sheet.lines:
        if (end.y - line.y if upwards else line.y - end.y) > 0.5 * min(line.size, end.size) and line.overlaps(end):
            if line in contents:
                return
            yield (end := line)


def _bond(line: Line, inner: Line, front: FrontMatter) -> float:
    """The odds that a line belongs to the title, given that the one next to it does."""
    upper, lower = sorted((line, inner), key=lambda each: each.y)
    gap = (lower.y - upper.y) / max(line.size, inner.size)
    if gap > (_FAR if front.has_cover else _NEAR) or line.size < _SMALLEST * inner.size or _is_other(line, front):
        return 0
    is_close, is_one_size = gap <= _CLOSE, abs(line.size - inner.size) <= 0.1 * inner.size
    is_one_type = is_close and is_one_size and line.bold == inner.bold
    if ends_open(upper.text) or begins_open(lower.text):
        return _ONE_PHRASE if gap <= _NEAR or line.size >= _DISPLAY_POINTS else _APART
    if is_byline(line.unmarked) and not (is_one_type and line is upper):
        return _APART if is_close else 0
    if is_label(line.text):
        return _APART
    if is_issuer(line.text):
        # Over a title in its own large type, a body's name may be what the work is about.
        return _EITHER_WAY if is_one_type and line is upper and line.size > _DISPLAY_POINTS else _APART / 2
    if is_one_type:
        return _ONE_TYPE
    if (
        line is lower
        and gap <= _NEAR
        and is_generic(line.text)
        and pattern("headings", "kind_of_work").search(line.text)
    ):
        return _ONE_SIZE  # "User Guide" completes the name over it
    if is_close and is_one_size and line.size >= _DISPLAY_POINTS:
        return _ONE_SIZE
    return _ADJACENT if gap <= _NEAR else _APART


def _is_other(line: Line, front: FrontMatter) -> bool:
    """Whether the line is a credit, a detail of the imprint or the start of the text."""
    sheet = front.title_page
    block = next(block for block in sheet.blocks if line in block)
    is_text = not front.has_cover and line.size <= body_size(sheet) and len(block) > 3
    is_sentence = is_prose(block) and any(each.text.endswith(".") for each in block)
    is_statement = pattern("headings", "statement").search(" ".join(each.text for each in block))
    return bool(is_text or is_sentence or is_statement or is_role(line.text) or is_detail(line.text))


def _wholeness(text: str) -> float:
    if is_generic(text) or begins_open(text) or ends_open(text):
        return 0.1
    return min(1, word_count(text) / 4)


def _support(text: str, quoted: str, front: FrontMatter) -> float:
    """`quoted` is the longest run that the work uses elsewhere."""
    if squeezed(text) == squeezed(front.properties.title):
        return 20
    return 3 if text == quoted else 1
