"""Recognises tag, search and index pages, whose worth is in their links."""

from resiliparse.parse.html import ElementNode

from crawler.reading.html.main_text import content_of
from crawler.reading.html.page import HtmlPage, raw_text, text_of
from crawler.reading.text import ends_sentence
from crawler.reading.wordlists import pattern, table

_MIN_LINKS = 6
_MIN_TEASERS = 4
_MAX_TEASER_CHARS = 900
_MIN_PARAGRAPH_CHARS = 80
_AN_ARTICLE_CHARS = 1200
_LIST_TYPES = {"CollectionPage", "SearchResultsPage"}
_LIST_CLASSES = "body.archive, body.search-results, body.search-no-results, body.home.blog, body.paged"


def is_listing(page: HtmlPage, title: str) -> bool:
    """Takes the furniture out of the page, so it is the last thing to ask."""
    if page.meta("citation_title") or page.tree.body is None:
        return False
    if page.select(_LIST_CLASSES) or (page.linked_types & _LIST_TYPES and not page.linked("headline")):
        return True
    _remove_furniture(page)
    content = content_of(page) or page.tree.body
    teasers, share = _teasers(page, content), _linked_share(page, content)

    def has_prose(chars: float) -> bool:
        return _prose_chars(page, content) - sum(_prose_chars(page, teaser) for teaser in teasers) >= chars

    if _is_named_as_one(page, title):
        is_table = len(page.select("tr a[href]", content)) > 10 * len(page.select("p, br", content)) + _MIN_LINKS
        return share > 0.5 or is_table or not has_prose(_AN_ARTICLE_CHARS)
    if page.meta("article:published_time") or page.linked("headline"):  # what follows a short article is not its own
        return share > 0.85
    if len(teasers) >= _MIN_TEASERS:
        return not has_prose(_AN_ARTICLE_CHARS / 3)
    if page.select(", ".join(table("pages")["player"]), content):
        return False
    contents = page.select(f":is({', '.join(table('pages')['contents'])}) a[href]:not([href*='#'])", content)
    if share > 0.55:
        return share > 0.85 or not has_prose(_AN_ARTICLE_CHARS)
    return len(contents) >= _MIN_TEASERS and not has_prose(_AN_ARTICLE_CHARS / 3)


def _remove_furniture(page: HtmlPage) -> None:
    for element in page.select(", ".join([*table("pages")["furniture"], "script", "style", "body > header"])):
        if not page.select("h1, main, article", element):
            element.remove()


def _is_named_as_one(page: HtmlPage, title: str) -> bool:
    is_titled = pattern("pages", "index_title", "(?:{})").fullmatch(title)
    return bool(is_titled or pattern("pages", "index_address", "{}").search(page.url))


def _teasers(page: HtmlPage, content: ElementNode) -> list[ElementNode]:
    """The short items that are each headed by a link to another page."""
    links = page.select(
        ":is(h2, h3, h4) > a[href]:not([href^='#']), a[href]:not([href^='#']) > :is(h2, h3, h4)", content
    )
    items = {item for link in links if (item := link.closest("article, li, div")) is not None}
    return [item for item in items if len(text_of(item)) <= _MAX_TEASER_CHARS]


def _prose_chars(page: HtmlPage, element: ElementNode) -> int:
    """How much of the text is in paragraphs of whole sentences that are not themselves links."""
    linked = {text_of(link) for link in page.select("a[href]", element)}
    lines = (line.strip() for line in element.inner_text.splitlines())
    return sum(
        len(line)
        for line in lines
        if len(line) >= _MIN_PARAGRAPH_CHARS and (ends_sentence(line) or ". " in line) and line not in linked
    )


def _linked_share(page: HtmlPage, content: ElementNode) -> float:
    links = page.select("a[href]", content)
    if len(links) < _MIN_LINKS:
        return 0
    return _printed_chars("".join(map(raw_text, links))) / max(1, _printed_chars(raw_text(content)))


def _printed_chars(text: str) -> int:
    return len(text) - sum(map(text.count, " \n\t\r"))
