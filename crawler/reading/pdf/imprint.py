"""Finds when and where a PDF was published, in the small print of its first pages."""

import re
from collections.abc import Iterator, Sequence

from crawler.reading.bibliography import doi_in
from crawler.reading.dates import copyright_year, date_in, labelled_date, year_in
from crawler.reading.pdf.layout import Block, Line, Sheet
from crawler.reading.pdf.title import COVER_WORDS, Title
from crawler.reading.text import ends_sentence, squeezed
from crawler.reading.wordlists import pattern

COPYRIGHT = re.compile(r"(?:©|ⓒ|\(c\)(?= ?\d{4})|\bcopyright\b(?= ?[©\d(]))(?:\(c\)|\W|\d|copyright|\bby\b)*", re.I)

_MARGIN = 0.1  # of the page's height
_MAX_DATELINE_WORDS = 8
_MAX_JOURNAL_WORDS = 12
_CITATION = re.compile(
    r"(?:^|[|/] )(?:\d+ )?(?P<journal>[^\W\d][^\d|@/]{2,90}?)[\s,.|●•]*"
    r"(?:\(?(?:19|20)\d\d\)?[^\d]{1,14}\d|\d+\W{1,3}\d|vol(?:ume|\.)? ?\d)",
    re.IGNORECASE,
)
_BROKEN_DOI = re.compile(r"(10\.\d{4,9}/(?:\S*[-./_])?)\n(?=[a-z\d])")


def published_on(sheets: Sequence[Sheet], title: Title | None) -> str:
    front = "\n".join(line.text for sheet in sheets for block in sheet.blocks for line in block)
    first = sheets[title.page if title else 0]
    is_cover = first.words <= COVER_WORDS
    dated = [line for line in first.lines if not pattern("dates", "other").search(line.text)]
    dated = [line for line in dated if not title or line not in title.lines]
    datelines = [line.text for line in dated if is_cover or _is_dateline(line, first)]
    margins = [line.text for line in dated if in_margin(line, first) and len(line.text) < 130]
    return (
        labelled_date(front, "published")
        or next(filter(None, map(date_in, [*datelines, *margins])), "")
        or next(filter(None, map(year_in, datelines if is_cover else margins)), "")
        or copyright_year(front)
        or labelled_date(front, "accepted")[:4]
        or next(
            (date_in(line.text) for sheet in sheets for line in sheet.lines if is_cover and _is_dateline(line, sheet)),
            "",
        )
    )


def doi_on(sheets: Sequence[Sheet]) -> str:
    """The work's own DOI, which unlike those of its references is on the first page or behind a cover."""
    for sheet in sheets:
        text = "\n".join(line.text for block in sheet.blocks for line in _before_other_works(block))
        text = re.split(pattern("headings", "references", r"\n(?:{})(?: (?:&|and) \w+)?:?\n"), text)[0]
        found = [doi for line in _BROKEN_DOI.sub(r"\1", text).split("\n") if (doi := doi_in(line))]
        found = [doi for doi in found if re.search(r"/.*\d", doi)]  # one that is cut short would be every issue's
        if found or sheet.words > COVER_WORDS:
            return max(found, key=lambda doi: _support(doi, found, sheet), default="")
    return ""


def _before_other_works(block: Block) -> Iterator[Line]:
    """A block's lines, less a note about data, code or another version, whose DOI is not the work's."""
    is_in_note = False
    for line in block:
        is_in_note = is_in_note or bool(pattern("headings", "other_work").search(line.text))
        if not is_in_note:
            yield line
        is_in_note = is_in_note and not (ends_sentence(line.text) and (doi_in(line.text) or "/" not in line.text))


def _support(doi: str, found: list[str], sheet: Sheet) -> tuple[bool, int, bool]:
    """A work's own DOI is seldom a data archive's. It comes again, and is in the margin."""
    is_of_data = pattern("headings", "data_doi", "(?:{})").search(doi)
    is_in_margin = any(in_margin(line, sheet) and doi_in(line.text) == doi for line in sheet.lines)
    return not is_of_data, sum(other.startswith(doi) for other in found), is_in_margin


def journal_on(sheets: Sequence[Sheet], title: Title) -> str:
    """The name in a masthead, or in a running head such as "Sample Letters 12 (2021) 33–41"."""
    sheet = sheets[title.page]
    head = [block for block in sheet.blocks if block[0].y < title.lines[0].y and len(block) <= 2]
    margins = [line.text for sheet in sheets[:2] for line in sheet.lines if in_margin(line, sheet)]
    texts = [*(" ".join(line.text for line in block) for block in head if block[0].size > 11), *margins]
    texts += [line.text for block in head for line in block]
    cited = [match["journal"] for text in texts if (match := _CITATION.search(text))]
    named = [re.split(r"[|,(\d]", text)[0] for text in texts if pattern("headings", "periodical").search(text)]
    named = [name for name in named if pattern("headings", "periodical").search(name)]
    return next((name.strip(" ,.|") for name in [*named, *cited] if _could_be_journal(name, title)), "")


def _could_be_journal(name: str, title: Title) -> bool:
    is_other = (
        pattern("headings", "not_a_journal").search(name)
        or len(name) < 4
        or date_in(f"{name} 2000")
        or squeezed(name) in squeezed(title.text)
    )
    is_prose = sum(len(word) > 3 and word.islower() for word in name.split()) > 2 or ":" in name or "," in name[:-2]
    is_statement = pattern("headings", "statement").search(name)
    return not (is_other or is_prose or is_statement) and name[0].isupper() and len(name.split()) <= _MAX_JOURNAL_WORDS


def in_margin(line: Line, sheet: Sheet) -> bool:
    return not _MARGIN < line.y / sheet.height < 1 - _MARGIN


def _is_dateline(line: Line, sheet: Sheet) -> bool:
    """Whether the line is little more than a date, and stands apart from the text."""
    if len(line.text.split()) > _MAX_DATELINE_WORDS or not date_in(line.text):
        return False
    block = next(block for block in sheet.blocks if line in block)
    return all(len(other.text.split()) <= _MAX_DATELINE_WORDS for other in block) and not any(
        pattern("dates", label).search(other.text) for other in block for label in ("other", "accepted")
    )
