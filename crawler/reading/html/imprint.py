"""What a work's first page says of the work in its text: how to cite it, and who published it."""

import re
from dataclasses import dataclass
from itertools import chain, takewhile

from crawler.reading.dates import copyright_year, year_in
from crawler.reading.html.page import HtmlPage
from crawler.reading.html.sign_off import opening_name
from crawler.reading.names import credited, is_organisation, is_surely_person, people
from crawler.reading.organisations import name_at_start, organisations_in
from crawler.reading.wordlists import pattern

_MIN_TITLE_WORDS = 3
_MIN_CHARS_BESIDE_A_TITLE = 15
_MAX_LINE_CHARS = 600
_MAX_LINES = 600
_MAX_LISTED = 30
_YEAR = re.compile(r"\(?\b(?:19|20)\d\d\b")
_LICENSED = re.compile(r"\bby (.{5,200}?),? (?:is|are) licen[sc]ed ")
_AFTER_A_CREDIT = re.compile(r"(?<=\w{3})\.(?: |$)| (?:at|for|from|as|in|to|with|who) ")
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
            if line[:start].rstrip(' "“‘*')[-1:] not in (".", ",", ":", ")"):  # it is named in a sentence
                continue
            label = pattern("books", "cite_as", r"(?:{})\b[^:]{0,40}(?::|$)").search
            inline = label(line[:start])
            before, after = line[inline.end() if inline else 0 : start].strip(), line[start + len(title) :]
            is_labelled = bool(inline or any(map(label, lines[max(0, at - 2) : at])))
            authors, year = _cited_authors(before), year_in(f"{before} {after}".replace(".", " "))
            if year and (authors or (is_labelled and before)):
                return PageImprint(authors, year, _cited_publisher(after), is_labelled)
    return PageImprint()


def stated_imprint(page: HtmlPage) -> PageImprint:
    """From a book's "Published by", copyright and licence lines, wherever on its front page they are."""
    publisher = year = ""
    lines = page.lines[:_MAX_LINES]
    short = [line for line in lines if len(line) < _MAX_LINE_CHARS]
    for line in short:
        if not publisher and (said := pattern("organisations", "published_by", r"\b(?:{})\b:?").search(line)):
            is_of_this_book = said.start() == 0 or pattern("books", "this_book").search(line[: said.start()])
            publisher = name_at_start(line[said.end() :]) if is_of_this_book else ""
        if line.lower().startswith(("©", "copyright")):
            publisher, year = publisher or next(organisations_in(line), ""), year or copyright_year(line)
    credited_to = list(filter(None, map(_credit_in, short)))
    authors = next(filter(None, map(people, credited_to)), []) or _under_a_heading(lines)
    makers = (name for name in map(name_at_start, credited_to) if is_organisation(name))
    return PageImprint(tuple(authors), year, publisher or next(makers, ""))


def _credit_in(line: str) -> str:
    """What follows "This book was written by", or stands in "by ... is licensed under"."""
    if licensed := _LICENSED.search(line):
        return licensed[1]
    book = pattern("books", "this_book").search(line)
    said = book and pattern("books", "written_by", r"[^.]{0,60}?\b(?:{}) ").match(line, book.end())
    return _AFTER_A_CREDIT.split(line[said.end() :])[0] if said else ""


def _under_a_heading(lines: list[str]) -> list[str]:
    """The people under "Authors", listed or each with a line of biography. The menu may have that heading too."""
    is_heading = pattern("books", "authors_heading", "(?:{}):?").fullmatch
    for at in (at for at, line in enumerate(lines, 1) if is_heading(line)):
        listed = takewhile(bool, (people(line) or opening_name(line) for line in lines[at : at + _MAX_LISTED]))
        if any(map(is_surely_person, names := list(dict.fromkeys(chain.from_iterable(listed))))):
            return names
    return []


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
