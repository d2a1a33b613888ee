"""Puts back what an extractor left out of an article: later sections, lists and opened panels."""

from functools import cache

from resiliparse.parse.html import ElementNode

from crawler.reading.html.overlays import OPENED, is_mostly_links
from crawler.reading.html.page import HtmlPage, text_of
from crawler.reading.text import ends_sentence
from crawler.reading.wordlists import table

_MAX_BLOCKS = 1000
_MAX_CHARS = 100_000  # a longer text is left as it is, since each block is looked for in all of it
_COMPARED_CHARS = 40
_MIN_PARAGRAPH_CHARS = 100
_PLACE_DEPTH = 3


def with_omissions(page: HtmlPage, text: str) -> str:
    """A paragraph or list belongs if it is marked up like the paragraphs that were kept."""
    if len(text) > _MAX_CHARS:
        return text
    lines = text.split("\n")
    known = text.replace(" ", "")
    unbroken = known.replace("\n", "")
    blocks = [(block, line) for block in page.select("p, li")[:_MAX_BLOCKS] if (line := text_of(block))]
    kept = {block for block, line in blocks if _is_among(line, unbroken)}
    long = (block for block, line in blocks if block in kept and len(line) >= _MIN_PARAGRAPH_CHARS)
    places = {_place(_holder(block)) for block in long}
    opened = set(page.select(f":is(p, li)[{OPENED}], [{OPENED}] :is(p, li)"))
    place_of = cache(_place)  # menus have many items to a list
    offset = 0
    added: dict[int, list[str]] = {}
    for block, line in blocks:
        if block in kept:
            if len(line) >= _COMPARED_CHARS:
                offset = max(offset, known.find(_closing(line), offset))
            continue
        is_in_place = block in opened or (_is_body_text(block, line) and place_of(_holder(block)) in places)
        if is_in_place and _belongs(page, block):
            added.setdefault(known.count("\n", 0, offset), []).append(line)
    return "\n".join(each for number, line in enumerate(lines) for each in (line, *added.get(number, ())))


def _is_body_text(block: ElementNode, line: str) -> bool:
    return block.tag == "li" or (len(line) >= _MIN_PARAGRAPH_CHARS and ends_sentence(line))


def _belongs(page: HtmlPage, block: ElementNode) -> bool:
    around = block.closest(", ".join(table("pages")["furniture"]))
    if around is not None and not page.select("h1", around):
        return False
    if _is_teaser(page, block):
        return False
    return not page.select("p, li, script, style", block) and not is_mostly_links(page, block)


def _is_teaser(page: HtmlPage, block: ElementNode) -> bool:
    """Whether it is the one paragraph under a heading that leads to another page."""
    linked_heading = "a[href] > :is(h2, h3, h4, h5), :is(h2, h3, h4, h5) > a[href]:not([href*='#'])"
    return len(page.select("p", block.parent_element)) == 1 and bool(page.select(linked_heading, block.parent_element))


def _holder(block: ElementNode) -> ElementNode:
    """A plain list has the place of the paragraphs beside it."""
    return block.parent_element if block.tag == "li" and block.parent_element is not None else block


def _place(element: ElementNode) -> tuple[str, ...]:
    """The tags and classes round an element."""
    place = [element.getattr("class") or ""]
    while len(place) <= _PLACE_DEPTH and (parent := element.parent_element) is not None:
        element = parent
        place.append(f"{element.tag}.{element.getattr('class') or ''}")
    return tuple(place)


def _is_among(line: str, unbroken: str) -> bool:
    """Two of three samples must be there, since paragraphs may begin alike and extractors drop footnote marks."""
    last = max(0, len(line) - _COMPARED_CHARS)
    if not last:
        return line.replace(" ", "") in unbroken
    found = (line[start : start + _COMPARED_CHARS].replace(" ", "") in unbroken for start in (0, last // 2, last))
    first, second = next(found), next(found)
    return first if first == second else next(found)


def _closing(line: str) -> str:
    return line[-_COMPARED_CHARS:].replace(" ", "")
