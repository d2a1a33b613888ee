"""Sitemaps and feeds: a site's own lists of its pages."""

import codecs
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from lxml import etree

from canon.urls import address
from crawler.fetching.html_fragments import plain_line

# The first two are the limits of the sitemap protocol.
MAX_LISTING_BYTES = 50 * 1024 * 1024
MAX_ENTRIES = 50_000
MAX_ENTRY_BYTES = 2_000_000
MAX_ESCAPES = 250_000  # CDATA sections and stray ampersands
MAX_TITLE_CHARS = 500
MAX_FEEDS = 5
HEAD_BYTES = 4096
PARSE_BYTES = 65_536

_GZIP = b"\x1f\x8b"
# XML is UTF-16 if it begins with a byte order mark, or with a "<" of two bytes.
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16", b"<\0": "utf-16-le", b"\0<": "utf-16-be"}
_DECLARATION = re.compile(rb"\A\s*<\?xml\s[^>]*>")
_CLAIMS_UTF_16 = re.compile(rb"<\?xml\s[^>]*utf-?16", re.IGNORECASE)
_ROOT = re.compile(rb"(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+<(?:\w+:)?(\w+)[\s>/]", re.DOTALL)
_ADDRESS_LINE = re.compile(rb"\s*https?://\S+\s*", re.IGNORECASE)
_LINE = re.compile(rb"\S[^\r\n]*")
_STRAY_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)", re.S)
_FEED_TYPE = re.compile(r"application/(?:rss|atom|rdf)\+xml", re.IGNORECASE)
_FEED_MENTION = re.compile(r"/(?i:rss|atom|rdf)\+")
_COMMENTS = re.compile(r"\bcomments?[ /-](?:feed|rss|default)|feed=comments", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ListingEntry:
    url: str  # a canonical address
    title: str = ""


@dataclass(frozen=True, slots=True)
class Listing:
    kind: Literal["sitemap", "feed"]
    entries: tuple[ListingEntry, ...]  # each address once, in the site's order


def read_listing(body: bytes, url: str) -> Listing | None:
    """The entries of a sitemap, sitemap index or RSS or Atom feed, or None if the bytes are none of these.

    A listing that is damaged, or passes a limit, gives the entries before that point.
    """
    head = _unpacked(body, HEAD_BYTES)
    root = _ROOT.match(head)
    kind: Literal["sitemap", "feed"]
    if root and root[1] in _FORMATS:
        kind, tag, read = _FORMATS[root[1]]
        entries = (read(element, url) for element in _elements(_unpacked(body, MAX_LISTING_BYTES), tag))
    elif head[:4].lower() == b"http" and (lines := _address_lines(_unpacked(body, MAX_LISTING_BYTES))):
        kind, entries = "sitemap", (_entry(line.decode(errors="replace"), url) for line in lines)
    else:
        return None
    unique: dict[str, ListingEntry] = {}
    for entry in filter(None, islice(entries, MAX_ENTRIES)):
        unique.setdefault(entry.url, entry)
    return Listing(kind, tuple(unique.values()))


def announced_feeds(html: str, url: str) -> tuple[str, ...]:
    """The addresses of the feeds that a page names, less those of its comments."""
    # Most pages name no feed, and the others do so near the top, so little or nothing need be parsed.
    last_mention = max((mention.end() for mention in _FEED_MENTION.finditer(html)), default=0)
    if not last_mention:
        return ()
    start = html[: last_mention + HEAD_BYTES].encode(errors="replace")
    page = etree.fromstring(start, etree.HTMLParser(encoding="utf-8"))
    if page is None:
        return ()
    base = next((address(tag.get("href", ""), url) for tag in page.iterfind(".//base[@href]")), None) or url
    feeds = (
        address(href, base)
        for link in page.iter("link")
        if (href := link.get("href", "").strip())
        and "alternate" in link.get("rel", "").lower().split()
        and _FEED_TYPE.match(link.get("type", "").strip())
        and not _COMMENTS.search(f"{href} {link.get('title', '')}")
    )
    return tuple(dict.fromkeys(filter(None, feeds)))[:MAX_FEEDS]


def _unpacked(body: bytes, limit: int) -> bytes:
    if body.startswith(_GZIP):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, limit)
        except zlib.error:
            return b""
    body = body[:limit]
    if encoding := _UTF_16.get(body[:2]):
        return _DECLARATION.sub(b"", body.decode(encoding, errors="replace").encode()).lstrip()
    # Templates often leave blank lines before the XML declaration.
    body = body.removeprefix(codecs.BOM_UTF8).lstrip()
    # .NET writes "utf-16" in the declaration of XML that is then sent as UTF-8.
    return _DECLARATION.sub(b"", body) if _CLAIMS_UTF_16.match(body) else body


def _address_lines(text: bytes) -> list[bytes]:
    """The lines of a plain-text sitemap, or none if any line is something other than an address."""
    lines = [line[0] for line in islice(_LINE.finditer(text), MAX_ENTRIES)]
    return lines if all(map(_ADDRESS_LINE.fullmatch, lines)) else []


def _elements(xml: bytes, tag: str) -> Iterator[etree._Element]:
    """Each finished element of a kind. It is thrown away once used, so that memory stays flat."""
    parser = etree.XMLPullParser(tag="{*}" + tag, recover=True, resolve_entities=False, no_network=True)
    xml = _with_plain_ampersands(xml)
    last_found = 0
    for start in range(0, len(xml), PARSE_BYTES):
        try:
            parser.feed(xml[start : start + PARSE_BYTES])
        except etree.XMLSyntaxError:
            return
        for _, element in parser.read_events():
            assert isinstance(element, etree._Element)
            yield element
            _forget_up_to(element)
            last_found = start
        if start - last_found > MAX_ENTRY_BYTES:
            return


def _forget_up_to(element: etree._Element) -> None:
    element.clear()
    for finished in (element, *element.iterancestors()):
        while (parent := finished.getparent()) is not None and finished.getprevious() is not None:
            del parent[0]


def _with_plain_ampersands(xml: bytes) -> bytes:
    """Sites forget to escape "&" in addresses. Escaping it for them also leaves no entity that could expand."""
    if b"&" not in xml:
        return xml
    if too_many := next(islice(_STRAY_AMPERSAND.finditer(xml), MAX_ESCAPES, None), None):
        xml = xml[: too_many.start()]
    return _STRAY_AMPERSAND.sub(lambda found: found[1] or b"&amp;", xml)


def _sitemap_entry(element: etree._Element, url: str) -> ListingEntry | None:
    return _entry(_text(element, "loc"), url, element.findtext("{*}news/{*}title") or "")


def _rss_item(item: etree._Element, url: str) -> ListingEntry | None:
    guid = item.find("{*}guid")
    is_link = guid is not None and guid.get("isPermaLink", "").lower() != "false"
    link = _text(item, "origLink", "link") or (address(_text(item, "guid")) if is_link else None)
    return _entry(link or "", url, _text(item, "title"))


def _atom_entry(entry: etree._Element, url: str) -> ListingEntry | None:
    links = [link for link in entry.iterfind("{*}link") if link.get("rel", "alternate") == "alternate"]
    if not links:
        return None
    link = min(links, key=lambda candidate: "html" not in candidate.get("type", "html"))
    base = address(link.base or "", url) or url
    return _entry(link.get("href", ""), base, _text(entry, "title"))


_FORMATS: dict[bytes, tuple[Literal["sitemap", "feed"], str, Callable[[etree._Element, str], ListingEntry | None]]] = {
    b"urlset": ("sitemap", "url", _sitemap_entry),
    b"sitemapindex": ("sitemap", "sitemap", _sitemap_entry),
    b"rss": ("feed", "item", _rss_item),
    b"RDF": ("feed", "item", _rss_item),
    b"feed": ("feed", "entry", _atom_entry),
}


def _text(element: etree._Element, *names: str) -> str:
    """The text of the first child that has one of these names, in any namespace, and is not empty."""
    for name in names:
        for child in element.iterchildren("{*}" + name):
            if text := ("".join(map(str, child.itertext())) if len(child) else child.text or "").strip():
                return text
    return ""


def _entry(link: str, base: str, title: str = "") -> ListingEntry | None:
    url = address(link, base) if link else None
    return ListingEntry(url, title and plain_line(title)[:MAX_TITLE_CHARS]) if url else None
