"""Who wrote a page, and when: from its metadata, and then from what it shows."""

import re
from collections.abc import Iterator

from resiliparse.parse.html import ElementNode

from crawler.reading.dates import date_in, date_of, labelled_date
from crawler.reading.names import credited, has_credit, is_organisation, people, without_credit
from crawler.reading.pages.page import Page, text_of
from crawler.reading.text import ends_sentence, one_line, squeezed
from crawler.reading.wordlists import pattern, table

_MAX_BYLINE_CHARS = 200
_MAX_CANDIDATES = 30
_MAX_HANDLE_WORDS = 3
_LINES_NEAR_TITLE = 8
_AFTER_NAME = re.compile(r"\s(?:[|•·–—/-]|on|in|am|le|el|at|posted|published|updated)\s|[|•·]|,?\s\d", re.IGNORECASE)
_BY = re.compile(r"\b(?:[Bb]y|[Vv]on|[Pp]ar|[Pp]or):? (?=[^\Wa-z\d])")
_DATE_IN_ADDRESS = re.compile(r"/((?:19|20)\d\d)[/-]([01]\d)[/-]([0-3]\d)\b")


def authors_of(page: Page, near_title: list[str]) -> tuple[str, ...]:
    if cited := credited(page.metas(*table("metadata")["cited_author"])):
        return cited
    sites = {squeezed(name) for name in page.site_names}
    fallback: tuple[str, ...] = ()
    for names in _candidates(page, near_title):
        # Many sites put their own name on everything, and the writer's only on the page.
        if own := tuple(name for name in names if squeezed(name) not in sites):
            return own
        fallback = fallback or names
    return fallback


def published_of(page: Page, near_title: list[str]) -> str:
    declared = [page.meta(*table("metadata")["cited_date"]), *page.linked("datePublished")]
    declared += [page.meta(name) for name in table("metadata")["date"]]
    declared += [*page.linked("dateCreated"), *page.linked("uploadDate")]
    return next(filter(None, map(date_of, declared)), "") or _shown_date(page, near_title)


def lines_near_title(whole_text: str, title: str) -> list[str]:
    """The short lines just under the title and just above it, where a byline would be."""
    lines = whole_text.split("\n")
    places = [number for number, line in enumerate(lines) if line == title]
    at = places[-1] if 0 < len(places) < 4 else 0
    near = [*lines[at + 1 : at + 1 + _LINES_NEAR_TITLE], *lines[max(0, at - 2) : at + 1]]
    return [line for line in near if len(line) <= _MAX_BYLINE_CHARS and line != title and not _is_sentence(line)]


def _candidates(page: Page, near_title: list[str]) -> Iterator[tuple[str, ...]]:
    yield credited(page.linked("author") or page.linked("creator"))
    for name in table("metadata")["author"]:
        yield credited(page.metas(name))
    for selector in table("pages")["byline"]:
        shown = [(element, names) for element in _shown(page, selector) if (names := _named(element))]
        if shown:
            # Co-authors stand side by side; a name elsewhere on the page is another article's.
            byline = _grandparent(shown[0][0])
            yield credited(name for element, names in shown if _grandparent(element) == byline for name in names)
    for line in near_title:
        if has_credit(line):
            yield credited(_names_in(line))
        elif (by := _BY.search(line)) and date_in(line):
            yield credited(_names_in(line[by.end() :]))


def _shown(page: Page, selector: str) -> list[ElementNode]:
    furniture = ", ".join(table("pages")["furniture"]).replace("footer, ", "body > footer, ", 1)
    elements = page.select(selector)[:_MAX_CANDIDATES]
    return [element for element in elements if element.closest(furniture) is None and element.tag != "body"]


def _grandparent(element: ElementNode) -> ElementNode | None:
    return element.parent_element.parent_element if element.parent_element is not None else None


def _named(element: ElementNode) -> list[str]:
    if len(text_of(element)) > _MAX_BYLINE_CHARS:
        return []
    lines = [line for line in map(without_credit, element.inner_text.splitlines()) if line]
    return _names_in(lines[0]) if lines else []


def _names_in(byline: str) -> list[str]:
    if (by := _BY.search(byline)) and date_in(byline[: by.start()]):
        byline = byline[by.end() :]
    name = one_line(_AFTER_NAME.split(without_credit(byline))[0])
    is_handle = len(name.split()) <= _MAX_HANDLE_WORDS and not date_in(byline[: len(name) + 10]).startswith(("1", "2"))
    is_handle = is_handle and not pattern("metadata", "not_a_byline").search(name)
    return people(name) or ([name] if is_handle or (is_organisation(name) and len(name.split()) < 10) else [])


def _shown_date(page: Page, near_title: list[str]) -> str:
    in_address = _DATE_IN_ADDRESS.search(page.url)
    if in_address and (found := date_of("-".join(in_address.groups()))):
        return found
    *marked, loose = table("pages")["dateline"]
    for element in (element for selector in marked for element in _shown(page, selector)):
        stated = next(filter(None, map(element.getattr, ("datetime", "content", "title"))), "")
        if found := date_in(stated) or date_in(text_of(element)[:_MAX_BYLINE_CHARS]):
            return found
    lines = [*near_title, *(text for text in map(text_of, _shown(page, loose)) if len(text) <= _MAX_BYLINE_CHARS)]
    found = labelled_date("\n".join(lines), "published") or max(map(date_in, lines), key=len, default="")
    return found or next(filter(None, (date_of(page.meta(name)) for name in table("metadata")["last_date"])), "")


def _is_sentence(line: str) -> bool:
    return ends_sentence(line) and len(line.split()) > _LINES_NEAR_TITLE
