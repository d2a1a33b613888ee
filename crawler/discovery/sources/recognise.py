"""Works out what kind of source an address is, and finds the feed or repository behind a home page."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from lxml import etree

from canon.urls import address, origin_of
from crawler.discovery.sources.session import SourceSession
from crawler.fetching import oai_pmh
from crawler.fetching.client import FetchError, Response
from crawler.fetching.sitemaps_and_feeds import announced_feeds, read_listing
from crawler.models import WatchedSource

Kind = WatchedSource.Kind

MAX_HTML_BYTES = 1_000_000
MAX_GUESSES = 6

_HOME = re.compile(r"/(?:(?:home|xmlui|jspui|dspace|index\.\w+)/?)?")
_OJS_PAGE = re.compile(r"(?:/[a-z]{2}(?:_[A-Z]{2})?)?(?:/(?:index|about|issue/(?:archive|current)))?/?$")
_DSPACE_HANDLE = re.compile(r"/handle/([\d.]+)/(\d+)/?$")
_DSPACE_PATHS = ("/server/oai/request", "/oai/request")  # from version 7, and before it
_WHOLE_SITE_FEED = re.compile(r"/(?:(?:feed|rss|atom|index)(?:\.\w+)?(?:/\w*)?)?")


def recognise(session: SourceSession) -> tuple[str, str, Response | None]:
    """The source's kind, the address of its list, and that list if it has just been read. Raises FetchError."""
    url = session.source.url
    reply = session.get(oai_pmh.OaiRequests(url).identify() if "verb=" in url else url)
    if oai_pmh.is_oai_reply(reply.body):
        return Kind.REPOSITORY, url, None
    if listing := read_listing(reply.body, reply.url):
        return listing.kind, url, reply
    html = reply.body[:MAX_HTML_BYTES].decode(errors="replace")
    for guess in list(dict.fromkeys(_repositories(html, reply.url)))[:MAX_GUESSES]:
        if _is_repository(session, guess):
            return Kind.REPOSITORY, guess, None
    for feed in announced_feeds(html, reply.url):
        # A page of publications may announce the news of its whole site, which is not what was asked for.
        is_wider = _WHOLE_SITE_FEED.fullmatch(urlsplit(feed).path) and not _HOME.fullmatch(urlsplit(url).path)
        if not is_wider and (fed := _try(session, feed)) and read_listing(fed.body, fed.url):
            return Kind.FEED, feed, fed
    return Kind.PAGE, url, reply


def _repositories(html: str, url: str) -> Iterator[str]:
    """Where the page says that its repository is, and where the software that made it keeps one."""
    page = etree.fromstring(html.encode(), etree.HTMLParser(encoding="utf-8"))
    if page is None:
        return
    origin, path = origin_of(url), urlsplit(url).path
    for link in page.iter("link"):
        is_named = "oai" in re.split(r"[\W_]+", f"{link.get('rel')} {link.get('type')} {link.get('title')}".lower())
        if is_named and (found := address(link.get("href", ""), url)):
            yield found
    generators = (tag.get("content", "") for tag in page.iter("meta") if tag.get("name", "").lower() == "generator")
    software = " ".join(generators).lower()
    if "open journal systems" in software:
        yield f"{origin}{_OJS_PAGE.sub('', path, count=1)}/oai"
    if "eprints" in software and _HOME.fullmatch(path):
        yield f"{origin}/cgi/oai2"
    if "dspace" in software or page.find(".//ds-app") is not None:
        if handle := _DSPACE_HANDLE.search(path):
            sets = [f"{kind}_{handle[1]}_{handle[2]}" for kind in ("col", "com")]  # a collection, or a community
            yield from (f"{origin}{base}?set={name}" for base in _DSPACE_PATHS for name in sets)
        elif _HOME.fullmatch(path):
            yield from (origin + base for base in _DSPACE_PATHS)


def _is_repository(session: SourceSession, url: str) -> bool:
    """A set that was guessed must also hold something."""
    requests = oai_pmh.OaiRequests(url)
    reply = _try(session, requests.records() if requests.has_set else requests.identify())
    if not (reply and oai_pmh.is_oai_reply(reply.body)):
        return False
    try:
        return not requests.has_set or bool(oai_pmh.read_records(reply.body).records)
    except oai_pmh.OaiError:
        return False


def _try(session: SourceSession, url: str) -> Response | None:
    """Passing trouble is raised, or a journal would be taken for a plain page for good."""
    try:
        return session.get(url, oai_pmh.MAX_REPLY_BYTES)
    except FetchError as error:
        if error.transient and origin_of(url) == origin_of(session.source.url):
            raise
        return None
