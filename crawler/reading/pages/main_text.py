"""The best text of a page."""

from resiliparse.parse.html import ElementNode

from crawler.reading.pages.page import Page
from crawler.reading.text import paragraphs
from crawler.reading.wordlists import table

_PROSE_CHARS = 40_000
_MIN_SHARE_OF_TEXT = 0.9
_MIN_SHARE_KEPT = 0.2


def content_of(page: Page) -> ElementNode | None:
    """The one element that the page marks as its content."""
    marked = (page.select(selector) for selector in table("pages")["content"])
    return next((elements[0] for elements in marked if len(elements) == 1), None)


def best_text(page: Page, skimmed: str) -> str:
    """Asks trafilatura, which is better and ten times dearer, unless the page leaves no doubt."""
    if _is_plainly_marked(page, skimmed):
        return skimmed
    from trafilatura import extract

    for element in page.select(", ".join(table("pages")["never_text"])):
        element.remove()
    text = paragraphs(extract(str(page.tree), fast=True, include_comments=False) or "")
    return text if len(text) >= len(skimmed) * _MIN_SHARE_KEPT else skimmed


def prose_of(page: Page, text: str) -> str:
    others = page.select(", ".join(table("pages")["not_prose"]))
    unwanted = {line for element in others for line in paragraphs(element.text[:_PROSE_CHARS]).split("\n")}
    unwanted |= {paragraphs(element.text[:_PROSE_CHARS]).replace("\n", " ") for element in others}
    headings = set(paragraphs("\n".join(heading.text for heading in page.select("h2, h3"))).split("\n"))
    return "\n".join(line for line in text[:_PROSE_CHARS].split("\n") if line not in unwanted or line in headings)


def _is_plainly_marked(page: Page, skimmed: str) -> bool:
    """Whether the content is marked, and is paragraphs and sections with nothing to strip from between them."""
    content = content_of(page)
    if content is None or len(content.text) < len(skimmed) * _MIN_SHARE_OF_TEXT:
        return False
    return not page.select("aside, footer, nav, form, button, iframe, script, ins, svg", content) and (
        bool(page.select("section > :is(h1, h2)", content)) or not page.select("div", content)
    )
