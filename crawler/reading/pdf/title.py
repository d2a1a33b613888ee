"""Finds the title on the first pages of a PDF, by the size and place of its type."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from crawler.reading.bibliography import after_label
from crawler.reading.dates import date_in
from crawler.reading.limits import MAX_TITLE_CHARS
from crawler.reading.names import has_credit, is_organisation, is_surely_person, people
from crawler.reading.pdf.display import (
    SERIES_NUMBER,
    body_size,
    contents_of,
    ends_open,
    is_detail,
    is_issuer,
    is_joining,
)
from crawler.reading.pdf.layout import Block, Line, Sheet, text_of
from crawler.reading.pdf.prose import Dehyphenator
from crawler.reading.text import ends_sentence, squeezed, word_count
from crawler.reading.titles import is_generic, is_label, real_title
from crawler.reading.wordlists import pattern

COVER_WORDS = 120

_MAX_LINES = 9
_MAX_RIVALS = 2
_MIN_STANDING = 0.95
_LARGEST_BODY = 14
_MAX_SMALL_WORDS = 6


@dataclass(frozen=True, slots=True)
class Title:
    text: str
    lines: Block
    page: int  # counted from 0
    lead: float = 1  # how many times the next best block's score it has
    rivals: tuple[str, ...] = ()  # the text of the next best blocks
    other_runs: tuple[str, ...] = ()  # the same title with more or fewer lines


def title_on(sheets: Sequence[Sheet], embedded: str, mender: Dehyphenator) -> Title | None:
    """The likeliest title on the first page that has one. `embedded` is a hint, and believed only if printed."""
    for number, sheet in enumerate(sheets):
        blocks = [block for block in _candidates(sheet) if _could_be_title(text_of(block, mender), block)]
        others = [other for other in sheets if other is not sheet]
        scored = [(_score(block, text_of(block, mender), sheet, others, embedded), block) for block in blocks]
        (score, block), *rest = sorted(scored, key=lambda pair: -pair[0]) or [(0.0, ())]
        # Where all the type is large, as on a slide, the title need not be much larger.
        if block and score >= _MIN_STANDING * min(body_size(sheet), _LARGEST_BODY) * (sheet.words > COVER_WORDS):
            rest = rest[:_MAX_RIVALS]
            rivals = tuple(text_of(other, mender) for standing, other in rest if standing > score / 2)
            return Title(
                spelt(block, embedded, mender), block, number, score / rest[0][0] if rest else math.inf, rivals
            )
    return None


def _candidates(sheet: Sheet) -> Iterator[Block]:
    """Blocks, cut where the weight changes or the authors begin, and joined across generous leading."""
    taken = contents_of(sheet)
    for block in sheet.blocks:
        lines = [line for line in block if line not in taken]
        while lines and is_label(lines[0].text) and (len(lines) == 1 or not _runs_on(lines[0], lines[1])):
            del lines[0]
        if not lines:
            continue
        title = _from_line(lines[0], sheet)
        taken.update(title)
        yield title
        if rest := [line for line in lines if line not in taken]:
            # Under a letterhead in the same type, the title begins afresh.
            yield _from_line(rest[0], sheet) if is_issuer(title[0].text) else rest[: _MAX_LINES + 1]


def _from_line(first: Line, sheet: Sheet) -> Block:
    title = [first]
    while (line := _next_line(title, sheet)) and len(title) <= _MAX_LINES:
        title.append(line)
    return title


def _next_line(title: Block, sheet: Sheet) -> Line | None:
    last = title[-1]
    line = next((line for line in sheet.below(last) if line.size > 0.8 * last.size), None)
    if not line or not line.is_sized_like(last) or line.y - last.y > 2.5 * last.size:
        return None
    if _runs_on(last, line):
        return line
    if _is_apart(line) or (len(title) == 1 and is_issuer(last.text) and not _is_continued(line)):
        return None
    if title[0].text.isupper() and sum(word.islower() for word in line.text.split()) > _MAX_SMALL_WORDS:
        return None  # the text has begun
    leading = last.y - title[-2].y if len(title) > 1 else 1.6 * last.size
    is_close = line.y - last.y <= 1.25 * leading or (last.text.isupper() and line.text.isupper())
    is_credit = has_credit(line.text) or len(people(line.unmarked)) > 1 or is_label(line.text)
    is_small_byline = last.size < 13 and people(line.unmarked) and line.text != line.unmarked
    return line if is_close and line.bold == last.bold and not is_credit and not is_small_byline else None


def _is_apart(line: Line) -> bool:
    """Whether the line is a date, an issuer or a number, which a plain cover may set just like its title."""
    is_imprint = is_issuer(line.text) and not _is_continued(line) and line.size < _LARGEST_BODY
    return is_imprint or is_detail(line.text) or line.text[0] in "•▪●"


def _is_continued(line: Line) -> bool:
    return is_joining(line.text.partition(" ")[0])


def _runs_on(line: Line, following: Line) -> bool:
    return ends_open(line.text) or (following.text[0].islower() and not has_credit(following.text))


def _could_be_title(text: str, block: Block) -> bool:
    letters = sum(map(str.isalpha, text))
    is_small_print = pattern("headings", "small_print", "(?:{})").match(text) and block[0].size < 13
    if len(block) > _MAX_LINES or len(text) > MAX_TITLE_CHARS or letters < max(3, len(text) * 0.4) or is_small_print:
        return False
    return bool(real_title(text)) and not is_label(text) and not (date_in(text) and word_count(text) <= 3)


def _score(block: Block, text: str, sheet: Sheet, others: Sequence[Sheet], embedded: str) -> float:
    """The size of the type, scaled by each sign for or against."""
    count, key, is_cover = word_count(text), squeezed(text), sheet.words <= COVER_WORDS
    under = [line for line, _ in zip(sheet.below(block[-1]), range(3), strict=False)]
    is_periodical = count <= 10 and bool(pattern("headings", "periodical").search(text))
    is_periodical = is_periodical and not (under and people(under[0].unmarked) and count > 4)
    is_largest = is_cover and block[0].size > 1.4 * body_size(sheet)
    signs = [
        (1.05, block[0].bold),
        (1.6, count > 2 and key == squeezed(embedded) and not is_periodical),
        (1.35, any(has_credit(line.text) or people(line.unmarked) for line in under[:2]) and count > 2),
        (0.8 if is_cover else 0.45, count == 1),
        (0.9 if is_cover else 0.65, count == 2),
        (0.85, count == 3 and not is_cover),
        (0.5, is_periodical),
        (0.5, block[0].unmarked.startswith(",") or sum(is_organisation(line.text) for line in block) > 1),
        (1.35, is_cover and count <= 2 and any(has_credit(line.text) for line in under[:1])),
        (0.4, pattern("headings", "statement").search(text) or after_label(text, "abstract")),
        (1.1, is_cover and text.isupper() and block[0].size == body_size(sheet)),
        (0.5, SERIES_NUMBER.search(text)),
        (0.55 if is_cover else 0.4, is_issuer(text)),
        (0.5, _is_timetable(text)),
        (0.6, (text.endswith(":") and not is_cover) or "•" in text or "|" in text or text.count(":") > 2),
        (0.5, all(any(map(is_surely_person, people(line.unmarked))) for line in block)),
        (0.8, text.partition(" ")[0].islower() and not is_cover),
        (1.2, count > 1 and bool(pattern("headings", "kind_of_work").search(text)) and not is_periodical),
        (0.7, is_generic(text)),
        (
            0.6,
            has_credit(text)
            or (
                people(block[0].unmarked)
                and not block[0].text.isupper()
                and "," in block[0].unmarked
                and not is_largest
            ),
        ),
        (0.75, len(block) > 2 and ends_sentence(text) and ". " in text),
        (0.7, not is_cover and block[0].y > 0.55 * sheet.height),
        (0.7, not is_cover and count <= 8 and _is_masthead(key, block, [sheet, *others])),
        (0.7, not is_cover and re.match(r"(?:\d|[IVX]+)\.? ", text)),
    ]
    score = block[0].size * (1 - 0.1 * block[0].y / sheet.height)
    for factor, holds in signs:
        score *= factor if holds else 1
    return score


def _is_timetable(text: str) -> bool:
    return len(re.findall(r"\b\d+\b", text)) * 3 > word_count(text) > 3


def _is_masthead(key: str, block: Block, sheets: Sequence[Sheet]) -> bool:
    """Whether the words come again beside a volume, a year or a web address, as a journal's name does."""
    return any(
        key in squeezed(line.text) and re.search(r"\d{4}|www\.|\.com|\.org", line.text)
        for sheet in sheets
        for line in sheet.lines
        if line not in block and len(line.text) < len(key) + 70
    )


def spelt(lines: Block, embedded: str, mender: Dehyphenator) -> str:
    """The embedded title has the better capitals and spaces, where it says the same."""
    text = text_of(lines, mender)
    if lines[-1].unmarked.endswith(",") and not lines[-1].text.endswith(","):
        text = mender.joined([*(line.text for line in lines[:-1]), lines[-1].unmarked.rstrip(", ")])
    return embedded if squeezed(text) == squeezed(embedded) and not embedded.isupper() else text.rstrip("*∗†‡ ")
