import gzip

import pytest

from crawler.fetching import sitemaps_and_feeds
from crawler.fetching.sitemaps_and_feeds import Listing, ListingEntry, announced_feeds, read_listing

SITE = "https://example.org"


def read(body: str | bytes) -> Listing | None:
    return read_listing(body.encode() if isinstance(body, str) else body, f"{SITE}/lists/all")


def urls(body) -> list[str]:
    return [entry.url.removeprefix(SITE) for entry in read(body).entries]


def sitemap(*paths: str, extra: str = "") -> str:
    pages = "".join(f"<url>{extra}<loc> {SITE}{path} </loc></url>\n" for path in paths)
    return f'<?xml version="1.0"?>\n<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{pages}</urlset>'


def rss(*items: str) -> str:
    channel = f"<link>{SITE}/</link><image><url>{SITE}/logo.png</url></image>"
    return f'<rss xmlns:atom="urn:atom"><channel>{channel}<item>{"</item><item>".join(items)}</item></channel></rss>'


def test_a_sitemap_gives_each_canonical_address_once():
    assert read(sitemap("/a", "/b?utm_source=map", "/a")) == Listing(
        "sitemap", (ListingEntry(f"{SITE}/a"), ListingEntry(f"{SITE}/b"))
    )


def test_a_sitemap_gives_a_news_title_but_no_image():
    extra = '<image xmlns="urn:i"><loc>/a.jpg</loc></image><news xmlns="urn:n"><title>Ash</title></news>'
    assert read(sitemap("/a", extra=extra)).entries == (ListingEntry(f"{SITE}/a", "Ash"),)


def test_an_index_gives_further_sitemaps():
    index = "<sitemapindex><sitemap><loc>/s.xml.gz</loc><lastmod>2024-05-01</lastmod></sitemap></sitemapindex>"
    assert read(index).entries == (ListingEntry(f"{SITE}/s.xml.gz"),)


@pytest.mark.parametrize("text", [sitemap("/a", "/é"), f"{SITE}/a\n\n{SITE}/é\n"], ids=["xml", "text"])
@pytest.mark.parametrize(
    "saved",
    [bytes, gzip.compress, lambda body: b"\xef\xbb\xbf\n\n" + body, lambda body: body.replace(b"\n", b"\r\n")],
    ids=["plain", "gzip", "mark and blank lines", "windows"],
)
def test_a_sitemap_reads_the_same_however_it_was_saved(text, saved):
    assert urls(saved(text.encode())) == ["/a", "/%C3%A9"]


def test_an_unescaped_ampersand_stays_in_the_address():
    assert urls(sitemap("/?a=1&b=2&amp;c=3", "<![CDATA[/?a=1&d=4]]>")) == ["/?a=1&b=2&c=3", "/?a=1&d=4"]


def test_a_sitemap_that_breaks_off_gives_only_its_whole_entries():
    assert urls(sitemap("/a", "/broken-off").partition("-off")[0]) == ["/a"]


def test_an_rss_feed_gives_titles_as_plain_text():
    item = "<title>Oak&nbsp;&amp; <i>Ulmus</i></title><atom:link href='/self'/><link>/a</link>"
    listing = read(rss(item + "<pubDate>Wed, 01 May 2024 00:00:00 GMT</pubDate>"))
    assert listing == Listing("feed", (ListingEntry(f"{SITE}/a", "Oak & Ulmus"),))


def test_an_item_with_no_link_uses_its_permalink_or_is_left_out():
    guids = f"<guid>{SITE}/a</guid>", f"<guid isPermaLink='false'>{SITE}/b</guid>", "<guid>17</guid>"
    assert urls(rss(*guids, "<link>javascript:go()</link>")) == ["/a"]


def test_an_atom_feed_gives_each_entrys_page():
    atom = """<!-- generated --><feed xmlns="http://www.w3.org/2005/Atom" xml:base="/blog/"><link href="/"/>
      <entry><title type="html">&lt;b>Ash&lt;/b></title><updated>2024-05-01T00:00:00Z</updated>
        <link rel="edit" href="edit"/><link type="application/json" href="a.json"/><link href="a"/></entry>
      <entry><title>No link</title></entry></feed>"""
    assert read(atom).entries == (ListingEntry(f"{SITE}/blog/a", "Ash"),)


def test_an_old_rdf_feed_is_read_in_its_own_encoding():
    rdf = """<?xml version="1.0" encoding="ISO-8859-1"?><rdf:RDF xmlns:rdf="urn:rdf" xmlns:dc="urn:dc">
      <item><title>Chêne</title><link>/a</link><dc:date>2024-05-01</dc:date></item></rdf:RDF>"""
    assert read(rdf.encode("latin-1")).entries == (ListingEntry(f"{SITE}/a", "Chêne"),)


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"%PDF-1.7",
        b"<!DOCTYPE html><html><rss>",
        b"<svg/>",
        b"\x1f\x8bdamaged",
        b"https://example.org/\nis our site.",
    ],
)
def test_other_files_are_no_listing(body):
    assert read(body) is None


def test_entities_are_never_expanded(tmp_path):
    (tmp_path / "secret").write_text("secret")
    entities = f'<!DOCTYPE rss [<!ENTITY a "words"><!ENTITY b SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    assert read(entities + rss("<title>&a; &b;</title><link>/a</link>")).entries[0].title == "&a; &b;"


@pytest.mark.parametrize(
    ("limit", "value", "count"), [("MAX_ENTRIES", 3, 3), ("MAX_LISTING_BYTES", 200, 2), ("MAX_ESCAPES", 1, 1)]
)
def test_a_listing_past_a_limit_gives_its_start(monkeypatch, limit, value, count):
    monkeypatch.setattr(sitemaps_and_feeds, limit, value)
    assert urls(gzip.compress(sitemap("/0#&", "/1#&", "/2#&", "/3#&").encode())) == [
        f"/{number}" for number in range(count)
    ]


def test_reading_stops_at_an_entry_without_end():
    assert urls(rss("<link>/a</link>", "<link>/b</link>" + f"<p>{'x' * 999}</p>" * 2500)) == ["/a"]


def test_a_page_announces_its_feeds_but_not_those_of_its_comments():
    page = """<base href="/blog/"><link rel="icon" type="image/svg+xml" href="icon.svg">
      <link rel="alternate" type="application/rss+xml" href="feed?a=1&amp;b=2">
      <link rel="alternate" type="application/rss+xml" title="Oak » Comments Feed" href="oak/feed">
      <!-- <link rel="alternate" type="application/rss+xml" href="old"> -->
      <LINK HREF=/atom TYPE=application/atom+xml REL="Alternate home">"""
    assert announced_feeds(page, f"{SITE}/a") == (f"{SITE}/blog/feed?a=1&b=2", f"{SITE}/atom")


@pytest.mark.parametrize("page", ["", "<p>Feeds are served as application/rss+xml.", "<!-- application/rss+xml -->"])
def test_most_pages_announce_no_feed(page):
    assert announced_feeds(page, SITE) == ()


@pytest.mark.parametrize("mark", ["\ufeff", ""])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_a_feed_that_says_it_is_utf_16_is_read(mark, encoding):
    item = "<item><title>Chêne & orme</title><link>/oak</link></item>"
    feed = f'{mark}<?xml version="1.0" encoding="UTF-16"?><rss><channel>{item}</channel></rss>'
    (entry,) = read_listing(feed.encode(encoding), "https://a.example/feed").entries
    assert (entry.url, entry.title) == ("https://a.example/oak", "Chêne & orme")
