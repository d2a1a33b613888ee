"""Reads the links that lead from one page of an article to the others."""

import re
from collections.abc import Sequence

from canon.urls import address, origin_of
from crawler.reading.document import PageLink
from crawler.reading.html.page import HtmlPage, text_of
from crawler.reading.pagination import MAX_PAGES, NumberedAddress, Paging, numbered, page_number_in, without_page_number
from crawler.reading.text import one_line, squeezed
from crawler.reading.wordlists import pattern

_MAX_LABEL_CHARS = 30
_ARROWS = re.compile(r"[<>«»‹›←→]+")


def paging_of(page: HtmlPage, title: str, links: Sequence[PageLink]) -> Paging | None:
    """Chapters and posts have "next" links too, so those alone never make it sure."""
    if not page.url:
        return None
    own = numbered(page.url)
    stated = page_number_in(title) or page_number_in(one_line(page.tree.title or ""))
    before, after = _related(page, "[rel~=prev i], [rel~=previous i]"), _related(page, "[rel~=next i]")
    start = own.stem.partition("?")[0]
    labels = {link.url: link.anchor for link in links if link.url.startswith(start) and _turns_the_page(link.anchor)}
    siblings = {
        url: other
        for url in [*before, *after, *labels]
        if (other := numbered(url)).stem == own.stem and other.number != own.number
    }
    title = without_page_number(title)
    is_sure = bool(stated) or any(_is_a_page(own, other, labels.get(url, "")) for url, other in siblings.items())
    may_be_first = bool(after) and not before
    if not (is_sure or siblings or own.says_page or may_be_first):
        return None
    if not (stated or _is_headed(page, title)):
        title += " " + without_page_number(text_of(page.select("h1")[-1]))
    others = dict.fromkeys([*siblings, *([*before, *after] if stated or not siblings else [])])
    number = own.number if siblings or own.says_page else stated
    return Paging(title, number, own.stem, tuple(others)[:MAX_PAGES], is_sure)


def _related(page: HtmlPage, relation: str) -> list[str]:
    targets = (link.getattr("href") or "" for link in page.select(f":is(link, a)[href]:is({relation})")[:2])
    found = (address(target, page.base) for target in targets)
    return [url for url in found if url and url != page.url and origin_of(url) == origin_of(page.url)]


def _turns_the_page(label: str) -> bool:
    if len(label) > _MAX_LABEL_CHARS:
        return False
    return _is_number(label) or bool(
        _ARROWS.fullmatch(label) or pattern("pagination", "turns", r"\W*(?:{})").match(label)
    )


def _is_number(label: str) -> bool:
    return bool(pattern("pagination", "page", r"\W*(?:(?:{}) ?)?\d{1,3}\W*").fullmatch(label))


def _is_a_page(own: NumberedAddress, other: NumberedAddress, label: str) -> bool:
    """Posts that are numbered "/1/" and "/2/" have no first one at the bare address, and no row of numbers."""
    follows_bare_address = {own.number, other.number} == {0, 2} and not (own.is_suffix or other.is_suffix)
    return own.says_page or other.says_page or follows_bare_address or _is_number(label)


def _is_headed(page: HtmlPage, title: str) -> bool:
    """If the main heading says something else, the title may be that of a whole book or site."""
    headings = [squeezed(text_of(heading)) for heading in page.select("h1")[:5]]
    return not headings or any(squeezed(title) in heading for heading in headings)
