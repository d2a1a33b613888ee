"""Who wrote a page: from its metadata, and then from what it shows."""

import re
from collections.abc import Iterator

from resiliparse.parse.html import ElementNode

from crawler.reading.dates import date_in, is_dateline, without_dates
from crawler.reading.html.page import HtmlPage, text_of
from crawler.reading.names import credited, has_credit, is_organisation, people, without_asides, without_credit
from crawler.reading.text import ends_sentence, one_line, squeezed
from crawler.reading.wordlists import pattern, table

MAX_BYLINE_CHARS = 200

_MAX_BIOGRAPHY_CHARS = 1500
_MAX_HANDLE_WORDS = 3
_MAX_UNSTOPPED_WORDS = 8
_LINES_NEAR_TITLE = 8
_AFTER_NAME = re.compile(r"\s(?:[|•·–—/-]|on|in|am|le|el|at|posted|published|updated)\s|[|•·]|,?\s\d", re.IGNORECASE)
_BY = re.compile(r"\b(?:[Bb]y|[Vv]on|[Pp]ar|[Pp]or):? (?=[^\Wa-z\d])")
_RIGHTS_HOLDER = re.compile(r"(?:©|\(c\)|[Cc]opyright)[\d\s,©–-]*(?:by )?([^\W\d]+(?: [^\W\d]+){1,2})")


def authors_of(page: HtmlPage, near_title: list[str]) -> tuple[str, ...]:
    if cited := credited(page.metas(*table("metadata")["cited_author"])):
        return cited
    declared = [credited(page.linked("author") or page.linked("creator"))]
    declared += [credited(page.metas(name)) for name in table("metadata")["author"]]
    best: tuple[str, ...] = ()
    # Many sites put their own name or an account's on everything, and the writer's only on the page.
    for names in filter(None, [*declared, *_marked(page), *_written(near_title)]):
        names = tuple(name for name in names if not _is_house_name(name, page)) or names
        is_person = bool(people(names[0])) and not _is_house_name(names[0], page)
        if not best or _is_fuller(names, best) or (is_person and _is_house_name(best[0], page)):
            best = names
    return best or credited(_beside_a_date(near_title) or _site_owner(page))


def lines_near_title(page: HtmlPage, title: str) -> list[str]:
    """The short lines just under the title and just above it, where a byline would be."""
    lines = page.whole_text.split("\n")
    places = [number for number, line in enumerate(lines) if line == title]
    # Menus and trails repeat the title, but only the heading has the text close behind it.
    followed = (at for at in places if any(map(_is_prose, lines[at + 1 : at + 1 + _LINES_NEAR_TITLE])))
    at = next(followed, places[-1] if 0 < len(places) < 4 else 0)
    near = [*lines[at + 1 : at + 1 + _LINES_NEAR_TITLE], *lines[max(0, at - 2) : at + 1]]
    return [line for line in near if len(line) <= MAX_BYLINE_CHARS and line != title and not _is_prose(line)]


def _is_prose(line: str) -> bool:
    return (ends_sentence(line) or line.endswith(":")) and len(line.split()) > _MAX_UNSTOPPED_WORDS


def _is_house_name(name: str, page: HtmlPage) -> bool:
    return page.is_site(name) or bool(pattern("names", "house").fullmatch(name))


def _is_fuller(names: tuple[str, ...], others: tuple[str, ...]) -> bool:
    """Whether these are the same authors with a family name or a co-author more."""
    ours, theirs = (set(re.findall(r"\w+", " ".join(group).lower())) for group in (names, others))
    return ours >= theirs and names != others and all(map(people, names)) and (ours > theirs or not people(others[0]))


def _marked(page: HtmlPage) -> Iterator[tuple[str, ...]]:
    for selector in table("pages")["byline"]:
        if shown := [(element, names) for element in page.shown(selector) if (names := _named(element))]:
            # Co-authors stand side by side; a name elsewhere on the page is another article's.
            byline = _grandparent(shown[0][0])
            yield credited(name for element, names in shown if _grandparent(element) == byline for name in names)


def _written(near_title: list[str]) -> Iterator[tuple[str, ...]]:
    for line, following in zip(near_title, [*near_title[1:], ""], strict=False):
        if has_credit(line):
            yield credited(_names_in(without_credit(line) or following))
        elif (by := _BY.search(line)) and is_dateline(line):
            yield credited(_names_in(line[by.end() :]))


def _beside_a_date(near_title: list[str]) -> list[str]:
    """With no "by", a name counts only if its line is otherwise a date."""
    rests = (without_dates(line) for line in near_title if is_dateline(line))
    return next(filter(None, (people(rest.strip(" ,|•·–—/-")) for rest in rests)), [])


def _site_owner(page: HtmlPage) -> list[str]:
    """A person who holds the copyright and gave the site its name has written it."""
    holders = (match[1] for match in _RIGHTS_HOLDER.finditer(page.whole_text[-500:]))
    return next((people(name) for name in holders if squeezed(name) in page.host_names), [])


def _grandparent(element: ElementNode) -> ElementNode | None:
    return element.parent_element.parent_element if element.parent_element is not None else None


def _named(element: ElementNode) -> list[str]:
    length = len(text_of(element))
    if length > _MAX_BIOGRAPHY_CHARS:
        return []
    lines = [line for line in map(without_credit, element.inner_text.splitlines()) if line]
    if length > MAX_BYLINE_CHARS:  # a box about the author, which opens with the name
        return next(filter(None, map(people, lines[:2])), [])
    return next(filter(None, map(_names_in, lines[:2])), [])


def _names_in(byline: str) -> list[str]:
    if (by := _BY.search(byline)) and date_in(byline[: by.start()]):
        byline = byline[by.end() :]
    name = one_line(_AFTER_NAME.split(without_asides(without_credit(byline)))[0]).strip(" ,")
    is_handle = 0 < len(name.split()) <= _MAX_HANDLE_WORDS and not date_in(byline[: len(name) + 10])
    is_handle = is_handle and name[0].isalpha() and not pattern("metadata", "not_a_byline").search(name)
    return people(name) or ([name] if is_handle or (is_organisation(name) and len(name.split()) < 10) else [])
