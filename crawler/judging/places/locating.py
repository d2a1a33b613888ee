"""The three ways to place a page, the surest first."""

from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from canon.places.countries import country_name, country_of_host
from canon.places.finder import find_place
from canon.places.mentions import Passage
from canon.places.place import Place
from canon.places.points import place_at
from crawler.judging.places.coordinates import stated_address, stated_point
from crawler.reading.document import Document
from crawler.reading.html.page import HtmlPage

MAX_MARKUP_CHARS = 300_000
MAX_LINE_CHARS = 300
MAX_LINES = 12
MAX_TEXT_CHARS = 2_000
DOMAIN_CONFIDENCE = 0.2

# Each part of a page, with how much less a name counts there than in the title.
_PARTS = (
    ("title", "title", 0.0),
    ("heading", "h1", 0.2),
    ("description", "meta[name=description],meta[property='og:description'],meta[property='og:site_name']", 0.5),
    ("heading", "h2,h3", 0.8),
    ("caption", "figcaption,caption,img[alt],iframe[title]", 1.1),
    ("postal address", "address", 0.8),
    ("footer", "footer", 1.6),
)
TEXT_DOUBT = 1.6
WEB_ADDRESS_DOUBT = 1.0


def locate(document: Document) -> Place | None:
    page = HtmlPage(document.html[:MAX_MARKUP_CHARS], document.url)
    country = country_of_host(urlsplit(document.url).hostname or "")
    point = stated_point(page)
    language = (page.attribute("html", "lang") or document.language).lower().partition("-")[0]
    named = find_place((replace(passage, language=language) for passage in _passages(document, page)), country)
    if point:
        return place_at(point, named)
    if named or not country:
        return named
    return Place(country_name(country), country, source="domain", confidence=DOMAIN_CONFIDENCE)


def _passages(document: Document, page: HtmlPage) -> Iterator[Passage]:
    yield from stated_address(page)
    seen = {document.title}
    yield Passage(document.title[:MAX_LINE_CHARS], "title")
    for source, selector, doubt in _PARTS:
        for element in page.select(selector)[:MAX_LINES]:
            line = element.getattr("content") or element.getattr("alt") or element.text or element.getattr("title")
            line = " ".join((line or "").split())[:MAX_LINE_CHARS]
            if line not in seen:
                seen.add(line)
                yield Passage(line, source, doubt)
    lines = (document.text or page.text(main_only=False))[:MAX_TEXT_CHARS].splitlines()
    yield Passage("\n".join(line for line in lines if line not in seen), "text", TEXT_DOUBT)
    parts = urlsplit(document.url)
    site = (parts.hostname or "").rpartition(".")[0].replace(".", "/")
    yield Passage(unquote(f"{site}{parts.path}").lower()[:MAX_LINE_CHARS], "web address", WEB_ADDRESS_DOUBT)
