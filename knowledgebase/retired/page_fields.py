"""Release 1.0's ways to one field of a page. Fields are now chosen among candidates."""

from crawler.reading.html.byline import author_candidates
from crawler.reading.html.dateline import date_candidates
from crawler.reading.html.page import HtmlPage
from crawler.reading.record import choose


def authors_of(page: HtmlPage, near_title: list[str]) -> tuple[str, ...]:
    return tuple(choose(author_candidates(page, near_title)).value or ())


def published_of(page: HtmlPage, near_title: list[str]) -> str:
    return str(next((each.value for each in date_candidates(page, near_title)), ""))
