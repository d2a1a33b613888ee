"""Tells the links in a page's text from those in its menus."""

from functools import cache

from crawler.reading.html.page import HtmlPage
from crawler.reading.wordlists import table


def targets_in_text(page: HtmlPage) -> set[str]:
    """As they are written in the page."""
    return {link.getattr("href") or "" for link in page.select(_selector())}


@cache
def _selector() -> str:
    """Books put their links to the next and previous pages inside the main text."""
    menus = ", ".join([*table("pages")["furniture"], "header"])
    return f":is(p, dd, blockquote, main, article, [role=main]) a[href]:not([rel~=next], [rel~=prev], :is({menus}) *)"
