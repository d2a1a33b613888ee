"""The best text of a page."""

from resiliparse.parse.html import ElementNode

from crawler.reading.html.omissions import with_omissions
from crawler.reading.html.overlays import close_dialogs, keep_lists, open_panels
from crawler.reading.html.page import HtmlPage, raw_text, text_of
from crawler.reading.text import ends_sentence, one_line, paragraphs
from crawler.reading.wordlists import table

_TOO_LITTLE_CHARS = 100
_PROSE_CHARS = 40_000
_MAX_PARAGRAPHS = 120
_MIN_PARAGRAPHS = 2
_COMPARED_CHARS = 30
_MAX_ROW_CHARS = 1000
_MIN_SHARE_OF_TEXT = 0.9
_MIN_SHARE_KEPT = 0.2


def content_of(page: HtmlPage) -> ElementNode | None:
    """The one element that the page marks as its content."""
    marked = (page.select(selector) for selector in table("pages")["content"])
    return next((elements[0] for elements in marked if len(elements) == 1), None)


def quick_text(page: HtmlPage) -> str:
    """Closes the page's dialogs and opens its panels. A page that has only a request for consent keeps that."""
    request = close_dialogs(page)
    open_panels(page)
    keep_lists(page)
    text = page.text(main_only=True)
    if len(text) < _TOO_LITTLE_CHARS:
        text = page.text(main_only=False)
    is_bare = request and len(text) < _TOO_LITTLE_CHARS and not page.select("h1, img, iframe, video, embed, object")
    return request if is_bare else text


def best_text(page: HtmlPage, skimmed: str) -> str:
    """Asks trafilatura, which is better and ten times slower, unless the page leaves no doubt."""
    close_dialogs(page)
    open_panels(page)
    if _is_plainly_marked(page, skimmed):
        return skimmed
    from trafilatura import extract

    for element in page.select(", ".join(table("pages")["never_text"])):
        element.remove()
    text = paragraphs(extract(str(page.tree), fast=True, include_comments=False) or "")
    if _is_laid_out_in_a_table(text):
        return skimmed
    return with_omissions(page, text) if len(text) >= len(skimmed) * _MIN_SHARE_KEPT else skimmed


def prose_of(page: HtmlPage, text: str) -> str:
    """The opening of the text as the page's own paragraphs, which unlike extracted lines never break at a tag."""
    selectors = table("pages")
    aside = ", ".join([*selectors["never_prose"], *selectors["seldom_prose"], *selectors["never_text"]])
    known = text[:_PROSE_CHARS].replace("\n", "").replace(" ", "")
    lines = set(text[:_PROSE_CHARS].split("\n"))
    found: list[str] = []
    broken = {line_break.closest("p, h2, h3") for line_break in page.select(":is(p, h2, h3) br")}
    set_aside = set(page.select(f":is(p, h2, h3):is({aside}), :is({aside}) :is(p, h2, h3)"))
    for element in page.select("p, h2, h3")[:_MAX_PARAGRAPHS]:
        # Most paragraphs are lines of the text as they stand, and need no cleaning or searching for.
        line = raw if (raw := raw_text(element)) in lines else text_of(element)
        if (line in lines or line[:_COMPARED_CHARS].replace(" ", "") in known) and element not in set_aside:
            found.append(one_line(element.inner_text) if element in broken else line)
    if sum(map(ends_sentence, found)) >= _MIN_PARAGRAPHS or sum(map(len, found)) > len(known) / 2:
        return "\n".join(found)
    # The paragraphs are marked in some other way, or are all in lists and tables.
    unwanted = {
        line
        for element in page.select(", ".join(selectors["never_prose"]))[:_MAX_PARAGRAPHS]
        for line in [text_of(element), *paragraphs(raw_text(element)[:_PROSE_CHARS]).split("\n")]
    }
    return "\n".join(line for line in text[:_PROSE_CHARS].split("\n") if line not in unwanted)


def _is_laid_out_in_a_table(text: str) -> bool:
    """Trafilatura writes each row as one line, with bars round its cells, even if a cell holds the whole article."""
    rows = (line for line in text.split("\n") if line.startswith("|") and len(line) > _MAX_ROW_CHARS)
    return sum(map(len, rows)) * 2 > len(text)


def _is_plainly_marked(page: HtmlPage, skimmed: str) -> bool:
    """Whether the content is marked, and is paragraphs and sections with nothing to strip from between them."""
    content = content_of(page)
    if content is None or len(raw_text(content)) < len(skimmed) * _MIN_SHARE_OF_TEXT:
        return False
    return not page.select("aside, footer, nav, form, button, iframe, script, ins, svg", content) and (
        bool(page.select("section > :is(h1, h2)", content)) or not page.select("div", content)
    )
