"""Gathers the dates on which a PDF may have been published. Each needs a sign that it is this work's own."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from crawler.reading.candidates import FieldCandidate
from crawler.reading.dates import copyright_year, date_in, date_of, labelled_date, without_dates, year_in
from crawler.reading.pdf.front_matter import FrontMatter, is_prose
from crawler.reading.pdf.imprint import in_margin, published_on
from crawler.reading.pdf.layout import Sheet
from crawler.reading.pdf.title import COVER_WORDS
from crawler.reading.wordlists import pattern

_MAX_WORDS_BESIDE = 9
_BARE_WORDS_BESIDE = 2
_MAX_DATES_ON_A_PAGE = 3  # more are a timetable, or a history
_HEAD = 0.35  # of the page's height
_SPAN = re.compile(r"\b(?:19|20)\d\d ?(?:[-–—/]|to|through) ?(?:\w+\.? (?:\d\d?, )?)?(?:19|20)\d\d\b")
_SLASH = re.compile(r"(?<=[^\W\d]{3}) ?/ ?(?=\d{4}\b(?![-/]))")  # "Junho/2020"
_CLAUSE_END = re.compile(r"(?<=\w{4})\. | [|•] ")
_MONTH_NUMBER = re.compile(r"(?<![\w/.-])(?:0?[1-9]|1[0-2])[/.-](?=(?:19|20)\d\d(?![\d/-]))")  # "6/2014"
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def date_candidates(front: FrontMatter, *, is_paper: bool) -> tuple[FieldCandidate, ...]:
    found = [*_labelled(front), *_displayed(front), *_from_properties(front)]
    if is_paper:
        found.append(FieldCandidate(published_on(front.sheets, front.title), 0.92, "imprint of a paper"))
    found = sorted((each for each in found if each.value), key=lambda each: -each.chance)
    return tuple(replace(each, value=_best_of_year(str(each.value)[:4], found)) for each in found)


def _best_of_year(year: str, found: list[FieldCandidate]) -> str:
    """Dates in one year bear each other out. The best-founded that has a month speaks for them."""
    dates = (str(each.value) for each in found if each.chance >= 0.5)
    return next((date for date in dates if date.startswith(f"{year}-")), year)


def _labelled(front: FrontMatter) -> Iterator[FieldCandidate]:
    first = "\n".join(line.text for block in front.title_page.blocks for line in block)
    notices = (line for line in [*front.opening, *front.back] if not pattern("dates", "not_its_own").search(line))
    clauses = (clause for line in [*front.opening, *front.back] for clause in _CLAUSE_END.split(line))
    short = [line for line in clauses if len(line.split()) <= _MAX_WORDS_BESIDE + 3]
    stated = (line for line in short if pattern("dates", "imprint", r"^\W*(?:{})\b").match(line))
    yield FieldCandidate(_first_date(stated), 0.75, "labelled date")
    yield FieldCandidate(labelled_date(first, "published"), 0.85, "date of publication")
    yield FieldCandidate(labelled_date(first, "updated"), 0.8, "date of revision")
    years = {line: year for line in notices if (year := copyright_year(line))}
    latest = max(years.values(), default="")
    for line, year in years.items():
        # In the middle of a line, it is more likely to be that of a picture or a program.
        is_notice = line.lower().startswith(("©", "copyright", "(c)")) or "rights reserved" in line.lower()
        chance = 0.75 if is_notice else 0.5
        yield FieldCandidate(year, chance if year == latest else 0.6 * chance, "copyright line")
    if front.citation:
        yield FieldCandidate(front.citation.year, 0.9, "suggested citation")


def _displayed(front: FrontMatter) -> Iterator[FieldCandidate]:
    yield from _on_page(front.title_page, front, 1, "first page")
    for sheet in front.sheets:
        if sheet is not front.title_page:
            yield from _on_page(
                sheet, front, 0.75 if front.has_cover and sheet.words <= 2 * COVER_WORDS else 0.4, "inner page"
            )
    yield FieldCandidate(_first_date(front.running_heads), 0.65, "running head")
    closing = [line for line in front.back if _words_beside(line) <= _BARE_WORDS_BESIDE + 1 and date_in(line)]
    yield FieldCandidate(_first_date(closing[-1:]), 0.25 if len(closing) == 1 else 0.15, "last page")
    if front.title:
        yield FieldCandidate(_first_date([front.title.text]), 0.42, "title")


def _on_page(sheet: Sheet, front: FrontMatter, weight: float, evidence: str) -> Iterator[FieldCandidate]:
    """The dates that stand apart from the text. The barer the line, and the nearer an edge, the surer."""
    lines = [
        line
        for block in sheet.blocks
        for line in block
        if _YEAR.search(line.text) and not (front.title and line in front.title.lines)
        if not is_prose(block) or _words_beside(line.text) == 0 or (in_margin(line, sheet) and len(block) <= 2)
    ]
    dated = [(line, date) for line in lines if (date := _first_date([line.text]))]
    for place, (line, date) in enumerate(dated):
        beside = _words_beside(line.text)
        is_placed = sheet.words <= COVER_WORDS or in_margin(line, sheet) or line.y < _HEAD * sheet.height
        has_month = (
            date != date[:4] or bool(date_in(line.text)) or bool(pattern("organisations", "event").search(line.text))
        )
        if beside <= _BARE_WORDS_BESIDE:
            chance = 0.85 if has_month else 0.75 if not beside or ", " in line.text else 0.55
        else:
            chance = 0.25 if beside > _MAX_WORDS_BESIDE else 0.68 if has_month else 0.45
        chance *= 0.9 ** (place > 0)
        chance *= 1 if is_placed else 0.6 if has_month else 0.3
        chance *= 0.6 if len({date[:4] for _, date in dated}) > _MAX_DATES_ON_A_PAGE else 1
        yield FieldCandidate(date, weight * chance, evidence)


def _from_properties(front: FrontMatter) -> Iterator[FieldCandidate]:
    """A file is usually made when its work is finished, unless it is a scan."""
    if not (year := date_of(front.properties.created)[:4]):
        return
    named = set(_YEAR.findall(" ".join([*front.opening, *front.back])))
    is_borne_out = year == max(named, default="")
    chance = 0.55 if is_borne_out else 0.15 if front.is_scan else 0.38
    yield FieldCandidate(year, chance, "file's properties")


def _first_date(lines: Iterable[str]) -> str:
    own = (
        _SLASH.sub(" ", _MONTH_NUMBER.sub("", _SPAN.sub("", line)))
        for line in lines
        if not pattern("dates", "not_its_own").search(line)
    )
    return next(filter(None, (date_in(line) or year_in(line) for line in own)), "")


def _words_beside(line: str) -> int:
    return sum(any(map(str.isalpha, word)) for word in without_dates(_SLASH.sub(" ", line)).split())
