"""Finds the lines round a page's heading, where its byline and dateline would be."""

from collections.abc import Iterable
from itertools import takewhile

from crawler.reading.html.book import without_number
from crawler.reading.html.page import HtmlPage, text_of
from crawler.reading.html.title_block import NO_BLOCK, TitleBlock, title_block
from crawler.reading.names import has_credit, is_surely_person, people
from crawler.reading.text import ends_sentence

MAX_BYLINE_CHARS = 200

_MAX_UNSTOPPED_WORDS = 8
_MAX_NUMBER_CHARS = 20
_LINES_NEAR_TITLE = 8
_BLOCK_LINES = 20
_MASTHEAD_LINES = 3


def lines_near_title(page: HtmlPage, title: str) -> list[str]:
    """The short lines just under the title and just above it."""
    lines, at = page.lines, _heading_line(page, title)
    heading = (title, lines[at]) if at is not None else (title,)
    at = at or 0
    near = [*lines[at + 1 : at + 1 + _LINES_NEAR_TITLE], *lines[max(0, at - 2) : at + 1]]
    near = [line for line in near if len(line) <= MAX_BYLINE_CHARS and line not in heading]
    return [line for line in near if not is_prose(line) or _is_long_byline(line)]


def block_under_title(page: HtmlPage, title: str) -> TitleBlock:
    """A hand-written page may open with a title that is worded unlike its window's."""
    starts = dict.fromkeys([(_heading_line(page, title) or 0) + 1, *([] if title in page.lines else [1])])
    openings = (takewhile(lambda line: not is_prose(line), page.lines[at : at + _BLOCK_LINES]) for at in starts)
    return next((block for block in map(title_block, openings) if block.authors), NO_BLOCK)


def is_prose(line: str) -> bool:
    is_sentence = (ends_sentence(line) or line.endswith(":")) and len(line.split()) > _MAX_UNSTOPPED_WORDS
    return is_sentence and not (line.endswith("?") and line[0].isdigit())  # which is an entry in a table of contents


def _is_long_byline(line: str) -> bool:
    names = people(line) if line[0].isupper() and has_credit(line) else []
    return len(names) > 1 or any(map(is_surely_person, names))


def _heading_line(page: HtmlPage, title: str) -> int | None:
    """The number of the line that heads the text. It may be in capitals, or follow a chapter's number."""
    lines, wanted = page.lines, title.lower()
    lengths = range(len(title), len(title) + _MAX_NUMBER_CHARS)
    ending = [(at, line) for at, line in enumerate(lines) if len(line) in lengths and line.lower().endswith(wanted)]
    places = [at for at, line in ending if wanted in (line.lower(), without_number(line).lower())]
    # Menus and trails repeat the title, but only the heading has the text close behind it.
    at = _before_prose(lines, places)
    if at is None and max(places, default=0) < _MASTHEAD_LINES:  # what was taken for the title is the site's name
        headings = set(map(text_of, page.shown("h1, h2, h3")))
        at = _before_prose(lines, (number for number, line in enumerate(lines) if line in headings))
    return places[-1] if at is None and 0 < len(places) < 4 else at


def _before_prose(lines: list[str], places: Iterable[int]) -> int | None:
    return next((at for at in places if any(map(is_prose, lines[at + 1 : at + 1 + _LINES_NEAR_TITLE]))), None)
