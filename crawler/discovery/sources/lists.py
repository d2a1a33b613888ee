"""Reads a source that is a page, a feed or a sitemap."""

import re

from lxml import etree

from canon.urls import address
from crawler.discovery.sources.entries import ListedItem, add_items
from crawler.discovery.sources.session import SourceSession
from crawler.fetching.client import FetchError, Response
from crawler.fetching.sitemaps_and_feeds import ListingEntry, read_listing
from crawler.fetching.traps import not_a_document
from crawler.models import WatchedSource
from crawler.pipeline.analyse import MAX_LINKS
from crawler.pipeline.context import new_reader
from crawler.reading.document import Source, Unreadable
from crawler.reading.soft_errors import obstacle

MAX_SITEMAPS = 50  # that one index names

_SITEMAP = re.compile(r"\.xml(?:\.gz)?(?:$|\?)|sitemap", re.IGNORECASE)
_CONTENT_LINKS = etree.XPath(
    "//a[@href][not(ancestor::nav or ancestor::*[@role='navigation'])]"
    "[ancestor::main or ancestor::article or not(ancestor::header or ancestor::footer or ancestor::aside)]/@href"
)


def read_list(session: SourceSession, reply: Response) -> None:
    """Raises FetchError, after adding what could be read."""
    if session.source.kind == WatchedSource.Kind.PAGE:
        _add(session, _page_links(reply))
    elif not (listing := read_listing(reply.body, reply.url)):
        raise FetchError(f"It is no longer a {session.source.kind}.")
    elif listing.kind == "sitemap" and all(_SITEMAP.search(entry.url) for entry in listing.entries):
        _read_index(session, [entry.url for entry in listing.entries])
    else:
        _add(session, list(listing.entries))


def _read_index(session: SourceSession, sitemaps: list[str]) -> None:
    troubles = [f"Only {MAX_SITEMAPS} of its {len(sitemaps):,} sitemaps are read."] if sitemaps[MAX_SITEMAPS:] else []
    for url in sitemaps[:MAX_SITEMAPS]:
        try:
            reply = session.get(url)
        except FetchError as error:
            if error.transient:
                raise
            troubles.append(f"{url} was not read. {error}")
        else:
            listing = read_listing(reply.body, reply.url)
            _add(session, list(listing.entries) if listing else [ListingEntry(url)])
    if troubles:
        raise FetchError(troubles[0])


def _page_links(reply: Response) -> list[ListingEntry]:
    """Those of its menus, header and footer are not what it lists."""
    try:
        with new_reader() as reader:
            document = reader.skim(Source(reply.body, reply.url, reply.content_type, reply.filename))
    except Unreadable as error:
        raise FetchError(str(error)) from None
    if found := obstacle(document):
        raise FetchError(found)
    links = () if reply.nofollow else document.links[:MAX_LINKS]
    if document.html and (page := etree.HTML(document.html.encode(), etree.HTMLParser(encoding="utf-8"))) is not None:
        every, content = page.xpath("//a/@href"), _CONTENT_LINKS(page)
        assert isinstance(every, list)
        assert isinstance(content, list)
        menus = {address(str(href), reply.url) for href in every} - {address(str(href), reply.url) for href in content}
        links = tuple(link for link in links if link.url not in menus and link.url != reply.url)
    if not links:
        raise FetchError("The page has no links that a crawler may follow. It may need JavaScript to show them.")
    return [ListingEntry(link.url, link.anchor) for link in links]


def _add(session: SourceSession, entries: list[ListingEntry]) -> None:
    documents = (entry for entry in entries if not not_a_document(entry.url))
    add_items(session, [ListedItem(entry.url, {"title": [entry.title]}) for entry in documents])
