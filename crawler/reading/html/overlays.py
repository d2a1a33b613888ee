"""Makes a page as its reader would have it: dialogs and consent banners closed, and collapsed panels open."""

from functools import cache
from typing import cast

from resiliparse.parse.html import ElementNode, Node

from crawler.reading.consent import MAX_REQUEST_CHARS, asks_consent, only_asks_consent
from crawler.reading.html.page import HtmlPage, raw_text, text_of
from crawler.reading.text import paragraphs
from crawler.reading.wordlists import table

OPENED = "data-opened"  # the attribute that marks a panel once it is open

_MAX_ELEMENTS = 300  # of each kind, on one page
_MAX_LINKED_SHARE = 0.5
_MIN_PAGE_CHARS = 100
_HIDING_ATTRIBUTES = ("hidden", "aria-hidden", "aria-expanded", "style", "class", "id", "role")


def close_dialogs(page: HtmlPage) -> str:
    """Takes them out of the page, and returns the text of those that ask for consent."""
    requests = []
    for element in page.select(_any_of("dialogs", "banners"))[:_MAX_ELEMENTS]:
        if element.closest("body") is None or element.tag in ("body", "main", "article", "a", "script", "style"):
            continue
        is_dialog = element.matches(_any_of("dialogs"))
        text = paragraphs(element.inner_text) if is_dialog or not page.select("h1, main, article", element) else ""
        if asks_consent(text[:MAX_REQUEST_CHARS]) if is_dialog else only_asks_consent(text):
            requests.append(text)
            element.remove()
        elif is_dialog and not _holds_the_page(page, element):
            element.remove()
    return "\n".join(requests)


def open_panels(page: HtmlPage) -> None:
    """Hidden text that nothing opens stays hidden, since it may be there only for search engines."""
    hidden = page.select(f"body :is(div, section, p, dd, ul, ol):is({_any_of('hidden')})")[:_MAX_ELEMENTS]
    if not hidden:
        return
    controlled = {name for opener in page.select("[aria-controls]") for name in _controlled_by(opener)}
    for panel in [element for element in hidden if _is_panel(page, element, controlled)]:
        for name in filter(panel.hasattr, _HIDING_ATTRIBUTES):
            panel.delattr(name)
        panel.setattr(OPENED, "")
        _keep_label(page, panel.prev_element)


def keep_lists(page: HtmlPage) -> None:
    """The quick extractor takes any bulleted list near the top of the tree for a menu, but no numbered one."""
    for bulleted in page.select("body > ul, body > * > ul, body > * > * > ul")[:_MAX_ELEMENTS]:
        is_text = bulleted.closest(_any_of("menus", "hidden")) is None and not is_mostly_links(page, bulleted)
        if is_text and bulleted.parent is not None:
            numbered = cast(ElementNode, page.tree.create_element("ol"))
            for item in list(bulleted.child_nodes):
                numbered.append_child(item)
            bulleted.parent.replace_child(numbered, bulleted)


def is_mostly_links(page: HtmlPage, element: ElementNode) -> bool:
    linked = sum(len(text_of(link)) for link in page.select("a[href]", element))
    return linked >= _MAX_LINKED_SHARE * len(text_of(element))


def _holds_the_page(page: HtmlPage, dialog: ElementNode) -> bool:
    """Some sites show an article in a dialog, over a list of others or over nothing."""
    if page.select("main, article h1", dialog):
        return True
    body = page.tree.body
    return body is not None and len(raw_text(dialog)) > max(_MIN_PAGE_CHARS, len(raw_text(body)) - _MIN_PAGE_CHARS)


def _is_panel(page: HtmlPage, element: ElementNode, controlled: set[str]) -> bool:
    if element.closest(_any_of("menus")) is not None:
        return False
    before = element.prev_element
    can_be_opened = (
        element.getattr("id") in controlled
        or element.closest(_any_of("panels")) is not None
        or (before is not None and (before.matches(_any_of("openers")) or bool(page.select("[aria-expanded]", before))))
    )
    return can_be_opened and not page.select("input, textarea", element) and not is_mostly_links(page, element)


def _controlled_by(opener: ElementNode) -> list[str]:
    return (opener.getattr("aria-controls") or "").split()


def _keep_label(page: HtmlPage, opener: ElementNode | None) -> None:
    """A panel's heading is often a button, and extractors drop those."""
    if opener is None:
        return
    for button in [opener] if opener.tag == "button" else page.select("button[aria-expanded]", opener)[:1]:
        label = cast(ElementNode, page.tree.create_element("p" if button is opener else "span"))
        label.append_child(cast(Node, page.tree.create_text_node(text_of(button))))
        if button.parent is not None:
            button.parent.replace_child(label, button)


@cache
def _any_of(*kinds: str) -> str:
    return ", ".join(selector for kind in kinds for selector in table("main_text")[kind])
