"""The second step, which touches neither the network nor the database: read a download and judge it."""

from collections.abc import Container
from dataclasses import replace

from django.utils.functional import cached_property  # before Python 3.12, functools' makes threads take turns

from canon.url_causes import UrlCause
from canon.urls import origin_of
from crawler.fetching.sitemaps_and_feeds import Listing, announced_feeds, read_listing
from crawler.frontier.parameters.samples import sample_of
from crawler.judging.assessment import GateResult, Judge, Verdict
from crawler.judging.links.features import LinkObservation, bare_clue, clues
from crawler.judging.places.clues import clues_of
from crawler.judging.places.sites import is_about_site
from crawler.judging.webcams.judge import WebcamJudge
from crawler.judging.webcams.titles import as_camera_page
from crawler.models import Url
from crawler.models.url import MAX_ANCHOR_CHARS
from crawler.pipeline.empty_pages import emptiness, with_browser_note
from crawler.pipeline.identity.duplicates import fingerprints_of
from crawler.pipeline.results import Download, Find, PageResult, PendingImages
from crawler.pipeline.sentence_weights import weigher
from crawler.pipeline.stable_address import at_stable_address, evidence_at_stable_address
from crawler.reading.document import Document, PageLink, ServiceUnavailable, Unreadable
from crawler.reading.evidence import Evidence, without_index
from crawler.reading.file_record import file_evidence
from crawler.reading.html.gather import skimmed_evidence
from crawler.reading.reader import Reader
from crawler.reading.synopsis import synopsis

MAX_LINKS = 5000  # of one page
LISTED_RELEVANCE = 0.3  # what an entry of a sitemap or feed inherits; only productive sites' lists are read
NOINDEX = "The page asks not to be indexed."


def examine(
    download: Download,
    judge: Judge,
    reader: Reader,
    *,
    is_resource: bool = False,
    fetched: Container[str] = (),
    is_sampled: bool = False,
    has_places: bool = False,
) -> PageResult:
    """What the crawl makes of a download: a sitemap or feed, a file that cannot be read, or a document."""
    if listing := read_listing(download.source.body, download.source.url):
        return _listed(listing, judge)
    try:
        analysis = Analysis(download, judge, reader)
        result = analysis.result(is_resource=is_resource, fetched=fetched)
    except Unreadable as error:
        state = Url.State.LATER if isinstance(error, ServiceUnavailable) else Url.State.UNREADABLE
        return PageResult(state, str(error), cause=error.cause)
    if result.state not in (Url.State.FORBIDDEN, Url.State.NO_CONTENT):
        result = replace(result, evidence=analysis.evidence(is_resource=is_resource, is_wanted=is_sampled))
        # A find's clues are kept in any topic, since places may be turned on when its markup is long gone.
        may_be_kept = result.find or result.unseen
        page = analysis.studied if may_be_kept else analysis.skimmed
        if page.html and page.url and (may_be_kept or (has_places and is_about_site(download.source.url))):
            result = replace(result, place_clues=clues_of(page))
    return replace(result, reason=with_browser_note(result.reason, download)) if download.rendered else result


class Analysis:
    """The reading and judging of one document. It is skimmed at once. Skimming and studying may raise Unreadable.

    Each later stage runs when it is first asked for. A crawl asks only for the `result`, and an inspection for all.
    """

    def __init__(self, download: Download, judge: Judge, reader: Reader) -> None:
        self._download, self._reader = download, reader
        self.judge = judge  # may be replaced until something has been judged
        document = reader.skim(download.source)
        links = () if download.nofollow else document.links[:MAX_LINKS]
        self.skimmed = replace(document, links=links, headers=download.headers, loads=download.loads)
        self.noindex = download.noindex or document.noindex

    @cached_property
    def glance(self) -> GateResult:
        return self.judge.glance(self.skimmed)

    @cached_property
    def studied(self) -> Document:
        source = self._download.source
        document = at_stable_address(self._reader.study(source, self.skimmed), self._download.stable_url)
        return document if document.format == "html" else replace(document, evidence=file_evidence(document, source))

    @cached_property
    def find(self) -> Find:
        return find_in(self.studied, self.judge)

    @cached_property
    def empty(self) -> PageResult | None:
        """Set if there is nothing to judge. A camera's page can be judged by its code alone."""
        empty = emptiness(self._download, self.skimmed)
        return None if empty and self.glance.passes and self.find.assessment.signals else empty

    def result(self, *, is_resource: bool = False, fetched: Container[str] = ()) -> PageResult:
        """Only a page that passes the gate, or is a resource already, is studied.

        Links to addresses that are among the `fetched` matter only on a page whose links are kept.
        """
        document, glance = self.skimmed, self.glance
        title = document.title[:MAX_ANCHOR_CHARS]
        keep_links = glance.passes or glance.is_hub
        wanted = [link for link in document.links if keep_links or link.url not in fetched]
        links = tuple(zip(wanted, clues(document, wanted, glance, self.judge.matcher), strict=True))
        result = PageResult(
            Url.State.HUB if glance.is_hub else Url.State.NEAR_MISS if glance.near_miss else Url.State.OFF_TOPIC,
            glance.reason,
            title=title if glance.near_miss else "",
            relevance=glance.relevance,
            links=links,
            keep_links=keep_links,
            cause=glance.cause,
            paging=document.paging,
            sample=sample_of(document),
        )
        if self.noindex:
            return replace(result, state=Url.State.FORBIDDEN, reason=NOINDEX, cause=UrlCause.NOINDEX)
        if empty := self.empty:
            # A site's empty pages all look alike, which says nothing about their parameters.
            return replace(result, state=empty.state, reason=empty.reason, cause=empty.cause, title=title, sample=None)
        if not (glance.passes or is_resource):
            return replace(result, exclusion_keywords=glance.exclusion_keywords)
        if not self._download.nofollow:
            result = replace(result, links=links + _feeds(document, glance, self.judge))
        return self._assessed(result, is_resource)

    def evidence(self, *, is_resource: bool, is_wanted: bool) -> Evidence | None:
        """What a web page shows of its site. That costs nothing more if the page was studied."""
        if self.skimmed.format != "html":
            return None
        if self.glance.passes or is_resource:
            return self.studied.evidence
        may_head_a_book = self.glance.near_miss and without_index(self.skimmed.url).endswith("/")
        is_worth_it = (is_wanted or may_head_a_book) and self._reader.is_quick(self._download.source)
        evidence = skimmed_evidence(self.skimmed) if is_worth_it else None
        return evidence_at_stable_address(evidence, self._download.stable_url)

    def _assessed(self, result: PageResult, is_resource: bool) -> PageResult:
        document = self.studied
        if document.not_a_resource and not document.is_index:
            return PageResult(
                Url.State.NO_CONTENT,
                document.not_a_resource,
                relevance=0,
                links=result.links,
                cause=UrlCause.SOFT_ERROR,
            )
        assessment = self.find.assessment
        is_off_topic = assessment.verdict == Verdict.OFF_TOPIC
        cause = UrlCause.LISTING if is_off_topic and document.is_index else assessment.url_cause
        unseen = PendingImages(self._download, assessment.wanted_images) if assessment.wanted_images else None
        result = replace(result, reason=assessment.reason, cause=cause, unseen=unseen)
        if is_resource or not is_off_topic:
            return replace(result, state=Url.State.KEPT, find=self.find)
        is_hub = document.is_index or result.state == Url.State.HUB
        return replace(result, state=Url.State.HUB if is_hub else Url.State.OFF_TOPIC)


def find_in(document: Document, judge: Judge) -> Find:
    """All that is worked out about a studied document."""
    assessment = judge.assess(document)
    if isinstance(judge, WebcamJudge) and assessment.signals:
        document = as_camera_page(document, assessment.place)
    summary = synopsis(document, weigher(judge))
    # The pages of a site's cameras differ in little but their images.
    return Find(
        document, assessment, summary, fingerprints_of(document.doi, "" if assessment.signals else document.text)
    )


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
    reason = f"It is a {listing.kind} of {len(links):,} addresses."
    return PageResult(Url.State.HUB, reason, links=links, cause=UrlCause.LISTING)
