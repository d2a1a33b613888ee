"""All that a page says about where it is. Gathering this needs no gazetteer, so it can be kept for later."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Self
from urllib.parse import unquote, urljoin, urlsplit

from canon.places.countries import country_of_host
from canon.places.mentions import Passage
from canon.places.place import Place
from crawler.judging.places.coordinates import owner_name, stated_address, stated_point
from crawler.reading.document import Document
from crawler.reading.html.page import HtmlPage

MAX_MARKUP_CHARS = 300_000
MAX_LINE_CHARS = 300
MAX_LINES = 12
MAX_TEXT_CHARS = 2_000
MAX_PICTURES = 60

TITLE, HEADING, TEXT, LINKED_DATA = "title", "heading", "text", "JSON-LD"
WEB_ADDRESS, CAMERA_ADDRESS = "web address", "camera's address"
OWNER_SOURCES = (LINKED_DATA, "postal address", "footer")  # these say where a site's owner is, on each of its pages

# Each part of a page, with how much less a name counts there than in the title.
_PARTS = (
    (TITLE, "title", 0.0),
    (HEADING, "h1", 0.2),
    ("description", "meta[name=description],meta[property='og:description'],meta[property='og:site_name']", 0.5),
    (HEADING, "h2,h3", 0.8),
    ("caption", "figcaption,caption,img[alt],iframe[title]", 1.1),
    ("postal address", "address", 0.8),
    ("footer", "footer", 1.6),
)
TEXT_DOUBT = 1.6
WEB_ADDRESS_DOUBT = 1.0
PICTURE_DOUBT = 1.8

_CAMERA = re.compile(r"cam|kamer|live|stream", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class PlaceClues:
    url: str
    passages: tuple[Passage, ...]
    point: Place | None = None  # as stated for machines, and not yet named
    owner: str = ""  # the name of the business or club, if the point or the JSON-LD address is theirs
    country: str = ""  # of its domain
    camera_country: str = ""  # of the domains that its cameras come from, if they agree

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"passages": [[p.text, p.source, p.doubt, p.language] for p in self.passages]}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        passages = tuple(Passage(*passage) for passage in stored["passages"])
        return cls(**{**stored, "passages": passages, "point": stored["point"] and Place(**stored["point"])})


def clues_of(document: Document) -> PlaceClues:
    page = HtmlPage(document.html[:MAX_MARKUP_CHARS], document.url)
    language = (page.attribute("html", "lang") or document.language).lower().partition("-")[0]
    cameras = list(_cameras(page, document.url))
    passages = [*_passages(document, page), Passage(_spelled_out(*cameras), CAMERA_ADDRESS, PICTURE_DOUBT)]
    countries = {country_of_host(urlsplit(url).hostname or "") for url in cameras} - {""}
    return PlaceClues(
        document.url,
        tuple(replace(passage, language=language) for passage in passages if passage.text),
        stated_point(page),
        owner_name(page),
        country_of_host(urlsplit(document.url).hostname or ""),
        countries.pop() if len(countries) == 1 else "",
    )


def _passages(document: Document, page: HtmlPage) -> Iterator[Passage]:
    yield from stated_address(page)
    seen = {document.title}
    yield Passage(document.title[:MAX_LINE_CHARS], TITLE)
    for source, selector, doubt in _PARTS:
        for element in page.select(selector)[:MAX_LINES]:
            line = element.getattr("content") or element.getattr("alt") or element.text or element.getattr("title")
            line = " ".join((line or "").split())[:MAX_LINE_CHARS]
            if line not in seen:
                seen.add(line)
                yield Passage(line, source, doubt)
    lines = (document.text or page.text(main_only=False))[:MAX_TEXT_CHARS].splitlines()
    yield Passage("\n".join(line for line in lines if line not in seen), TEXT, TEXT_DOUBT)
    yield Passage(_spelled_out(document.url), WEB_ADDRESS, WEB_ADDRESS_DOUBT)


def _cameras(page: HtmlPage, base: str) -> Iterator[str]:
    """The addresses of its frames, and of those of its pictures that are named like a camera's."""
    for element in page.select("iframe[src],img[src]")[:MAX_PICTURES]:
        address = (element.getattr("src") or "").strip()[:MAX_LINE_CHARS]
        if element.tag == "iframe" or _CAMERA.search(address):
            try:
                if urlsplit(url := urljoin(base, address)).scheme in ("http", "https", ""):
                    yield url
            except ValueError:
                continue


def _spelled_out(*urls: str) -> str:
    """The words of addresses, less their hosts' endings."""
    parts = map(urlsplit, urls)
    lines = (f"{(part.hostname or '').rpartition('.')[0]}{part.path}".replace(".", "/") for part in parts)
    return unquote("\n".join(dict.fromkeys(lines))).lower()[:MAX_LINE_CHARS]
