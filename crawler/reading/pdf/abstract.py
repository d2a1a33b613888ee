"""Finds the abstract and the author's keywords on the first pages of a PDF."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from crawler.reading.bibliography import after_label, keywords_in, tidy_abstract
from crawler.reading.names import is_organisation
from crawler.reading.pdf.layout import Block, Line, Sheet, text_of
from crawler.reading.pdf.prose import Dehyphenator
from crawler.reading.pdf.title import Title
from crawler.reading.text import ends_sentence, word_count
from crawler.reading.wordlists import pattern

_MIN_UNLABELLED_WORDS = 35
_MAX_KEYWORD_LINES = 10
_MAX_TURNS = 2
_SECTION_NUMBER = re.compile(r"^(?:[\d.]+|I\b|[■▪])[.|) ]*")


def labelled_abstract(sheets: Sequence[Sheet], mender: Dehyphenator) -> str:
    for label in ("abstract", "summary"):
        for number, sheet in enumerate(sheets):
            for first in chain(_openings(sheet, label), _further_down(sheet, label, mender)):
                if _is_running_text(abstract := _abstract_from(first, sheets[number:], mender)):
                    return abstract
    return ""


def _further_down(sheet: Sheet, label: str, mender: Dehyphenator) -> Iterator[Line]:
    """A thesis repeats its title and author under the heading, and a journal may put a translation first."""
    for heading in (line for line in sheet.lines if after_label(line.text, label) == "" and line.text[0].isupper()):
        for block in sheet.blocks:
            if block[0].y > heading.y and block[0].overlaps(heading):
                if is_opening(block[0]):
                    return
                if _is_paragraph(block, mender):
                    yield block[0]
                    return


def _is_running_text(text: str) -> bool:
    """Titles, names and addresses have few words in lower case."""
    words = text.split()
    return sum(word[0].isupper() for word in words) < 0.6 * len(words)


def unlabelled_abstract(sheets: Sequence[Sheet], title: Title, mender: Dehyphenator) -> str:
    """Many journals print no heading: the abstract is the first paragraph after the authors and their addresses."""
    sheet = sheets[title.page]
    headings = list(filter(is_opening, sheet.lines))
    for block in sheet.blocks:
        if block[0].y < title.lines[-1].y or not any(line.overlaps(block[0]) for line in title.lines):
            continue
        if any(line.y <= block[0].y and line.overlaps(block[0]) for line in headings):
            break
        start = next((number for number in range(len(block)) if _is_paragraph(block[number:], mender)), None)
        if start is not None:
            return _abstract_from(block[start], sheets[title.page :], mender)
    return ""


def keywords_on(sheets: Sequence[Sheet], mender: Dehyphenator) -> tuple[str, ...]:
    for sheet in sheets:
        for first in _openings(sheet, "keywords"):
            lines = [first]
            for line in sheet.below(replace(first, right=max(first.right, first.left + 60))):
                is_next = line.is_sized_like(first) and line.y - lines[-1].y < 1.7 * line.size
                if not is_next or lines[-1].text.endswith(".") or _stops(line) or len(lines) == _MAX_KEYWORD_LINES:
                    break
                lines.append(line)
            text = text_of(lines, mender)
            listed = keywords_in([text])
            return listed if len(listed) > 1 else keywords_in(line.text for line in lines)
    return ()


def is_opening(line: Line) -> bool:
    """Whether the line is the first heading of the work itself, such as "1. Introduction"."""
    text = _SECTION_NUMBER.sub("", line.text)
    return after_label(text, "opening") == "" and text[0].isupper()


def _openings(sheet: Sheet, label: str) -> Iterator[Line]:
    """The first line of the text under, beside or after each heading of this kind."""
    for line in sheet.lines:
        rest = after_label(line.text, label)
        if rest is None or (line.text[0].islower() and " " not in line.text[:3]):
            continue
        if rest:
            # "Abstract Syntax Notation" begins with no heading.
            heading = line.text.removesuffix(rest).strip()
            if line.has_lead_in or heading.isupper() or not heading[-1].isalpha() or label == "keywords":
                yield replace(line, text=rest)
            continue
        beside = [
            other for other in sheet.lines if abs(other.y - line.y) < 3 and 0 < other.left - line.right < 4 * line.size
        ]
        wide = replace(line, right=line.right + 3 * line.size)
        under = [other for other in sheet.below(wide) if other.y - line.y < 8 * line.size]
        # A heading in the margin has its text beside it, and one in a centred box may have it some way down.
        yield from [other for other in beside if line.text.endswith((":", ".")) or not under] + under[:1]
        yield from (other for other in sheet.lines if abs(other.y - line.y) < line.size and other.left > line.right)


def _is_paragraph(lines: Block, mender: Dehyphenator) -> bool:
    opening = text_of(lines[:2], mender).split()
    is_prose = sum(word.islower() for word in opening) > 0.5 * len(opening) and lines[0].text[0].isupper()
    is_prose = is_prose and sum(word.islower() for word in lines[0].text.split()) > 0.3 * word_count(lines[0].text)
    is_address = "@" in text_of(lines[:3], mender) or (is_organisation(lines[0].text) and lines[0].text.count(",") > 1)
    if not is_prose or is_address or any(map(_stops, lines[:2])):
        return False
    return word_count(text_of(lines, mender)) >= _MIN_UNLABELLED_WORDS


def _abstract_from(first: Line, sheets: Sequence[Sheet], mender: Dehyphenator) -> str:
    if _stops(first) and after_label(first.text, "abstract_part") is None:
        return ""
    page, lines = 0, _column(first, sheets[0])
    is_structured = after_label(first.text, "abstract_part") is not None
    for _ in range(_MAX_TURNS):
        is_whole = ends_sentence(lines[-1].text)
        if is_whole and not (is_structured and not any("onclusion" in line.text for line in lines)):
            break
        page, following = _continuation(lines, sheets, page)
        if not following or (is_whole and after_label(following.text, "abstract_part") is None):
            break
        lines += _column(following, sheets[page], is_structured=is_structured)
    while len(lines) > 1 and not ends_sentence(lines[-1].text) and ends_sentence(lines[-2].text):
        lines.pop()
    headed = [
        line.text + ":"
        if after_label(line.text, "abstract_part") == "" and line.text[0].isupper() and line.text[-1].isalpha()
        else line.text
        for line in lines
    ]
    text = mender.joined(headed)
    return tidy_abstract(text) if ". . ." not in text and "....." not in text else ""


def _column(first: Line, sheet: Sheet, *, is_structured: bool = False) -> list[Line]:
    """The lines from this one down, until the type, the spacing or the words show that something else has begun."""
    is_structured = is_structured or after_label(first.text, "abstract_part") is not None
    lines, body = [first], first
    for line in sheet.lines:
        last = lines[-1]
        if line.y < last.y + 0.5 * line.size or not (line.overlaps(body) or line.overlaps(last)):
            continue
        gap = (line.y - last.y) / body.size
        is_part = is_structured and after_label(line.text, "abstract_part") is not None
        if len(lines) == 1 and after_label(first.text, "abstract_part") == "":
            body = line
        if line.size < 0.8 * body.size and len(line.text) < 6:
            continue  # a stray subscript
        if _stops(line) or gap > 4 or not (is_part or abs(line.size - body.size) <= 0.07 * body.size):
            break
        if not is_part and ends_sentence(last.text) and _is_something_new(line, lines, body):
            break
        lines.append(line)
        if line.right - line.left > body.right - body.left and len(lines) <= 3 and not is_part:
            body = line
    return lines


def _is_something_new(line: Line, lines: Block, body: Line) -> bool:
    gap, width = line.y - lines[-1].y, body.right - body.left
    leading = min((b.y - a.y for a, b in pairwise(lines)), default=gap)
    is_heading = not ends_sentence(line.text) and line.right - line.left < 0.6 * width and gap > 1.25 * leading
    is_wider = line.left < body.left - 3 * body.size or line.right > body.right + 3 * body.size
    return is_heading or gap > 2.3 * leading or (gap > 1.25 * leading and (line.bold != body.bold or is_wider))


def _continuation(lines: Block, sheets: Sequence[Sheet], page: int) -> tuple[int, Line | None]:
    """Where the text goes on: at the top of the next column, or of the next page."""
    last = lines[-1]
    right = max(line.right for line in lines[-5:])
    for number, sheet in list(enumerate(sheets))[page : page + 2]:
        for block in sheet.blocks:
            is_beyond = number > page or (block[0].left > right and lines[0].y - 4 * last.size < block[0].y < last.y)
            is_text = len(block) > 1 or ends_sentence(block[0].text)
            if is_beyond and is_text and block[0].is_sized_like(last) and not _stops(block[0]):
                return number, block[0]
    return page, None


def _stops(line: Line) -> bool:
    is_small_print = pattern("headings", "small_print", "(?:{})").match(line.text) and not line.text[0].islower()
    return is_opening(line) or bool(is_small_print) or after_label(line.text, "keywords") is not None
