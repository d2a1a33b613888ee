"""The second step, which touches neither the network nor the database: read a download and judge it."""

from collections.abc import Container
from dataclasses import replace

from canon.urls import origin_of
from crawler.fetching.sitemaps_and_feeds import Listing, announced_feeds, read_listing
from crawler.judging.assessment import GateResult, Judge, Verdict
from crawler.judging.links.features import LinkObservation, bare_clue, clues
from crawler.models import Url
from crawler.models.url import MAX_ANCHOR_CHARS
from crawler.pipeline.duplicates import fingerprints_of
from crawler.pipeline.results import Download, Find, PageResult, PendingImages
from crawler.reading.document import Document, PageLink, ServiceUnavailable, Unreadable
from crawler.reading.reader import Reader
from crawler.reading.synopsis import synopsis

MAX_LINKS = 5000  # of one page
LISTED_RELEVANCE = 0.3  # what an entry of a sitemap or feed inherits; only productive sites' lists are read
NOINDEX = "The page asks not to be indexed."


def examine(
    download: Download, judge: Judge, reader: Reader, *, is_resource: bool = False, fetched: Container[str] = ()
) -> PageResult:
    """Every page gets the cheap reading. Only one that passes the gate, or is a resource already, gets the dear one.

    Links to addresses that are among the `fetched` matter only on a page whose links are kept.
    """
    source = download.source
    if listing := read_listing(source.body, source.url):
        return _listed(listing, judge)
    try:
        document = reader.skim(source)
    except Unreadable as error:
        return PageResult(
            Url.State.LATER if isinstance(error, ServiceUnavailable) else Url.State.UNREADABLE, str(error)
        )
    document = replace(
        document, links=() if download.nofollow else document.links[:MAX_LINKS], headers=download.headers
    )
    glance = judge.glance(document)
    keep_links = glance.passes or glance.is_hub
    telling = [link for link in document.links if keep_links or link.url not in fetched]
    links = tuple(zip(telling, clues(document, telling, glance, judge.matcher), strict=True))
    result = PageResult(
        Url.State.HUB if glance.is_hub else Url.State.NEAR_MISS if glance.near_miss else Url.State.OFF_TOPIC,
        glance.reason,
        title=document.title[:MAX_ANCHOR_CHARS] if glance.near_miss else "",
        relevance=glance.relevance,
        links=links,
        keep_links=keep_links,
    )
    if download.noindex or document.noindex:
        return replace(result, state=Url.State.FORBIDDEN, reason=NOINDEX)
    if not (glance.passes or is_resource):
        return result
    if not download.nofollow:
        result = replace(result, links=links + _feeds(document, glance, judge))
    return _assessed(result, download, reader.study(source, document), judge, is_resource)


def find_in(document: Document, judge: Judge) -> Find:
    """All that is worked out about a studied document."""
    assessment = judge.assess(document)
    summary = synopsis(document, lambda sentence: len(judge.matcher.count(sentence)))
    # The pages of a site's cameras differ in little but their images.
    return Find(
        document, assessment, summary, fingerprints_of(document.doi, "" if assessment.signals else document.text)
    )


def _assessed(
    result: PageResult, download: Download, document: Document, judge: Judge, is_resource: bool
) -> PageResult:
    if document.not_a_resource and not document.is_index:
        return PageResult(Url.State.NO_CONTENT, document.not_a_resource, relevance=0, links=result.links)
    find = find_in(document, judge)
    if images := find.assessment.wanted_images:
        result = replace(result, unseen=PendingImages(download, images))
    if find.assessment.verdict != Verdict.OFF_TOPIC or is_resource:
        return replace(result, state=Url.State.KEPT, reason=find.assessment.reason, find=find)
    is_hub = document.is_index or result.state == Url.State.HUB
    return replace(result, state=Url.State.HUB if is_hub else Url.State.OFF_TOPIC, reason=find.assessment.reason)


def _feeds(document: Document, glance: GateResult, judge: Judge) -> tuple[tuple[PageLink, LinkObservation], ...]:
    known = {link.url for link in document.links}
    feeds = [url for url in announced_feeds(document.html, document.url) if url not in known]
    own = [url for url in feeds if origin_of(url) == origin_of(document.url)]
    return tuple((PageLink(url, "Feed"), bare_clue(url, "", glance.relevance, judge.matcher)) for url in own[:1])


def _listed(listing: Listing, judge: Judge) -> PageResult:
    links = tuple(
        (PageLink(entry.url, entry.title), bare_clue(entry.url, entry.title, LISTED_RELEVANCE, judge.matcher))
        for entry in listing.entries
    )
    return PageResult(Url.State.HUB, f"It is a {listing.kind} of {len(links):,} addresses.", links=links)
