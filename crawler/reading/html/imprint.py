"""What a work's first page says of the work in its text: how to cite it, and who published it."""

import re
from dataclasses import dataclass

from crawler.reading.dates import copyright_year, year_in
from crawler.reading.html.page import HtmlPage
from crawler.reading.names import credited, is_organisation, people
from crawler.reading.organisations import name_at_start, organisations_in
from crawler.reading.wordlists import pattern

_MIN_TITLE_WORDS = 3
_MIN_CHARS_BESIDE_A_TITLE = 15
_MAX_LINE_CHARS = 600
_MAX_LINES = 600
_YEAR = re.compile(r"\(?\b(?:19|20)\d\d\b")
_EDITORS = re.compile(r",? \(?(?:eds?|editors?|orgs?|coords?|hrsg)\b\.?\)?|,? et al\b\.?", re.IGNORECASE)
_AFTER_A_PLACE = re.compile(r"(?:^|\. )[A-Z][\w ,]{2,30}: (?=[A-Z])")


@dataclass(frozen=True, slots=True)
class PageImprint:
    authors: tuple[str, ...] = ()
    year: str = ""
    publisher: str = ""
    is_labelled: bool = False  # as the way to cite it


def own_citation(page: HtmlPage, title: str) -> PageImprint:
    """The first reference on a page to a work with the page's own title."""
    if len(title.split()) < _MIN_TITLE_WORDS:
        return PageImprint()
    lines, wanted = page.lines[:_MAX_LINES], title.lower()
    for at, line in enumerate(lines):
        if len(title) + _MIN_CHARS_BESIDE_A_TITLE < len(line) < _MAX_LINE_CHARS and wanted in line.lower():
            start = line.lower().index(wanted)
            label = pattern("books", "cite_as", r"(?:{})\b[^:]{0,40}(?::|$)").search
            inline = label(line[:start])
            before, after = line[inline.end() if inline else 0 : start].strip(), line[start + len(title) :]
            is_labelled = bool(inline or any(map(label, lines[max(0, at - 2) : at])))
            authors, year = _cited_authors(before), year_in(f"{before} {after}".replace(".", " "))
            if year and (authors or (is_labelled and before)) and before.rstrip(' "“‘*')[-1:] in ".,:)":
                return PageImprint(authors, year, _cited_publisher(after), is_labelled)
    return PageImprint()


def stated_imprint(page: HtmlPage) -> PageImprint:
    """From a book's "Published by" and copyright lines, wherever on its front page they are."""
    publisher = year = ""
    for line in (line for line in page.lines[:_MAX_LINES] if len(line) < _MAX_LINE_CHARS):
        if not publisher and (said := pattern("organisations", "published_by", r"\b(?:{})\b:?").search(line)):
            is_of_this_book = said.start() == 0 or pattern("books", "this_book").search(line[: said.start()])
            publisher = name_at_start(line[said.end() :]) if is_of_this_book else ""
        if line.lower().startswith(("©", "copyright")):
            publisher, year = publisher or next(organisations_in(line), ""), year or copyright_year(line)
    return PageImprint(year=year, publisher=publisher)


def _cited_authors(before_title: str) -> tuple[str, ...]:
    listed = _EDITORS.sub("", _YEAR.split(before_title)[0]).strip(' ,:"“‘')
    names = credited([re.sub(r"(?<=\w\w)\.$", "", listed)])
    return names if names and all(map(people, names)) else ()


def _cited_publisher(after_title: str) -> str:
    """In "Place: Publisher" or "Publisher, Place"."""
    place = _AFTER_A_PLACE.search(after_title)
    rest = after_title[place.end() :] if place and not is_organisation(place[0]) else after_title
    if bodies := list(organisations_in(rest)):
        return bodies[-1] if place else bodies[0]
    parts = (part.strip() for part in re.split(r"[.,;]", rest))
    return next(filter(is_organisation, parts), "") or (name_at_start(rest) if place else "")
