"""The cheap reading, which every page gets."""

import re
from collections.abc import Iterator

from resiliparse.parse.html import ElementNode

from canon.urls import address
from crawler.reading.document import Document, PageLink, Source
from crawler.reading.html.embedded import embedded, shown_by_viewer
from crawler.reading.html.main_text import quick_text
from crawler.reading.html.page import HtmlPage, raw_text
from crawler.reading.html.pager import paging_of
from crawler.reading.html.text_links import targets_in_text
from crawler.reading.html.title import title_of
from crawler.reading.limits import MAX_ANCHOR_CHARS
from crawler.reading.links import gathered
from crawler.reading.pagination import without_page_number
from crawler.reading.text import decoded, unescaped
from crawler.reading.titles import title_from_outside

ROBOTS_NAME = "knowledgebasebot"

_REFRESH = re.compile(r"[\d.]*\s?[;,]\s?(?:url\s?=\s?)?[\"']?([^\"']+)", re.IGNORECASE)


def skim_page(source: Source) -> Document:
    page = HtmlPage(decoded(source, is_html=True), source.url)
    robots = set(re.split(r"[\s,;]+", " ".join([*page.metas("robots"), *page.metas(ROBOTS_NAME)]).lower()))
    follows = not robots & {"nofollow", "none"}
    # Before dialogs are closed, since a menu may be one.
    links = gathered(_targets(page), page.base, targets_in_text(page))
    text = quick_text(page)
    title = unescaped(title_of(page)) or title_from_outside(source, text)
    declared = page.attribute("link[rel~=canonical i][href]", "href").strip()
    canonical = (address(declared, page.base) if declared else None) or ""
    paging = paging_of(page, title, links)
    # Only by fetching these can we tell whether they are the same work.
    same_work = {canonical, *(paging.others if paging else ())} - {"", *(link.url for link in links)}
    links += tuple(PageLink(url, title[:MAX_ANCHOR_CHARS], in_menu=True) for url in sorted(same_work))
    return Document(
        url=source.url,
        format="html",
        title=without_page_number(title) if paging and paging.is_sure else title,
        text=text,
        links=tuple(link for link in links if follows and link.url != source.url),
        canonical_url=canonical,
        noindex=bool(robots & {"noindex", "none"}),
        html=page.html,
        paging=paging,
    )


def _targets(page: HtmlPage) -> Iterator[tuple[str, str]]:
    if refresh := _REFRESH.match(page.meta("refresh")):
        yield refresh[1], ""
    if full_text := page.meta("citation_pdf_url"):
        yield full_text, page.meta("citation_title")
    for link in page.select(":is(a, area)[href]:not([rel~=nofollow i], [href^='#'])"):
        target = link.getattr("href") or ""
        yield shown_by_viewer(target, page.base) or target, raw_text(link).strip() or _label(page, link)
    yield from embedded(page)


def _label(page: HtmlPage, link: ElementNode) -> str:
    """What a screen reader would say for a link that has no text."""
    labels = [image.getattr("alt") for image in page.select("img[alt]", link)]
    return next(filter(None, [*labels, *map(link.getattr, ("aria-label", "title", "alt"))]), "")
