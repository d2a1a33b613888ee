"""What a work's first page says of the work in its text: how to cite it, and who published it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, filterfalse, takewhile

from crawler.reading.dates import copyright_year, date_of, year_in
from crawler.reading.html.labels import labelled_authors, labelled_publisher, labelled_year
from crawler.reading.html.page import HtmlPage
from crawler.reading.html.publisher import rights_holders
from crawler.reading.names import credited, is_organisation, people
from crawler.reading.organisations import is_subunit, name_at_start, organisations_in
from crawler.reading.wordlists import pattern

_MIN_TITLE_WORDS = 3
_MIN_CHARS_BESIDE_A_TITLE = 15
_MAX_LINE_CHARS = 600
_MAX_LINES = 600
_MAX_AFFILIATION_CHARS = 120
_AFFILIATION_LINES = 5
_TITLE_LINES = 15
_YEAR = re.compile(r"\(?\b(?:19|20)\d\d\b")
_YEARS_ALONE = re.compile(r"(?:\d{4} ?[-–] ?)?((?:199|20\d)\d)")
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
    lines = page.lines[:_MAX_LINES]
    short = [line for line in lines if len(line) < _MAX_LINE_CHARS]
    rights = [line for line in short if line.lower().startswith(("©", "copyright"))]
    credited_to = list(filter(None, map(_credit_in, short)))
    authors = next(filter(None, map(people, credited_to)), []) or labelled_authors(lines)
    authors = authors or (rights_holders(rights[0]) if len(rights) == 1 else ())
    publishers = chain(
        map(_published_by, short),
        [labelled_publisher(short)],
        *map(organisations_in, rights),
        filter(is_organisation, map(name_at_start, credited_to)),
    )
    year = labelled_year(short) or next(filter(None, map(copyright_year, rights)), "")
    year = year or next((date_of(match[1]) for match in map(_YEARS_ALONE.fullmatch, lines[:_TITLE_LINES]) if match), "")
    return PageImprint(tuple(authors), year, next(filter(None, publishers), ""))


def authors_institution(page: HtmlPage, authors: Iterable[str]) -> str:
    """The body that a book's front page names under an author, or as the place where the book was made."""
    lines, names = page.lines[:_MAX_LINES], tuple(name.lower() for name in authors)
    for at, line in enumerate(lines):
        if len(line) < _MAX_AFFILIATION_CHARS and line.lower().startswith(names):
            beside = next(line[len(name) :] for name in names if line.lower().startswith(name))
            under = takewhile(lambda each: len(each) < _MAX_AFFILIATION_CHARS, lines[at + 1 : at + _AFFILIATION_LINES])
            bodies = (body for each in (beside, *under) for body in organisations_in(each))
            if body := next(filterfalse(is_subunit, bodies), ""):
                return body
    places = (name_at_start(_said_of_the_book(line[:_MAX_LINE_CHARS], "made_at")) for line in lines)
    return next(filter(is_organisation, places), "")


def _published_by(line: str) -> str:
    said = pattern("organisations", "published_by", r"\b(?:{})\b:?").search(line)
    is_of_this_book = said and (said.start() == 0 or pattern("books", "this_book").search(line[: said.start()]))
    return name_at_start(line[said.end() :]) if said and is_of_this_book else ""


def _credit_in(line: str) -> str:
    """What follows "This book was written by", or stands in "by ... is licensed under"."""
    if licensed := _LICENSED.search(line):
        return licensed[1]
    return _AFTER_A_CREDIT.split(_said_of_the_book(line, "written_by"))[0]


def _said_of_the_book(line: str, key: str) -> str:
    """What follows one of the phrases under `key`, in a sentence about "this book"."""
    book = pattern("books", "this_book").search(line)
    said = book and pattern("books", key, r"[^.]{0,60}?\b(?:{}) ").match(line, book.end())
    return line[said.end() :] if said else ""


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
