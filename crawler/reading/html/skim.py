"""The cheap reading, which every page gets."""

import re
from collections.abc import Iterator

from resiliparse.parse.html import ElementNode

from canon.urls import address
from crawler.reading.document import Document, Source
from crawler.reading.html.page import HtmlPage, raw_text
from crawler.reading.html.title import title_of
from crawler.reading.links import gathered
from crawler.reading.text import decoded
from crawler.reading.titles import title_from_outside

ROBOTS_NAME = "knowledgebasebot"

_TOO_LITTLE_CHARS = 100
_REFRESH = re.compile(r"[\d.]*\s?[;,]\s?(?:url\s?=\s?)?[\"']?([^\"']+)", re.IGNORECASE)


def skim_page(source: Source) -> Document:
    page = HtmlPage(decoded(source, is_html=True), source.url)
    robots = set(re.split(r"[\s,;]+", " ".join([*page.metas("robots"), *page.metas(ROBOTS_NAME)]).lower()))
    text = page.text(main_only=True)
    if len(text) < _TOO_LITTLE_CHARS:
        text = page.text(main_only=False)
    links = () if robots & {"nofollow", "none"} else gathered(_targets(page), page.base)
    canonical = page.attribute("link[rel~=canonical i][href]", "href").strip()
    return Document(
        url=source.url,
        format="html",
        title=title_of(page) or title_from_outside(source, text),
        text=text,
        links=tuple(link for link in links if link.url != source.url),
        canonical_url=(address(canonical, page.base) if canonical else None) or "",
        noindex=bool(robots & {"noindex", "none"}),
        html=page.html,
    )


def _targets(page: HtmlPage) -> Iterator[tuple[str, str]]:
    if refresh := _REFRESH.match(page.meta("refresh")):
        yield refresh[1], ""
    if full_text := page.meta("citation_pdf_url"):
        yield full_text, page.meta("citation_title")
    for link in page.select(":is(a, area)[href]:not([rel~=nofollow i], [href^='#'])"):
        yield link.getattr("href") or "", raw_text(link).strip() or _label(page, link)
    for frame in page.select("frame[src], iframe[src]"):
        yield frame.getattr("src") or "", frame.getattr("title") or ""


def _label(page: HtmlPage, link: ElementNode) -> str:
    """What a screen reader would say for a link that has no text."""
    labels = [image.getattr("alt") for image in page.select("img[alt]", link)]
    return next(filter(None, [*labels, *map(link.getattr, ("aria-label", "title", "alt"))]), "")
