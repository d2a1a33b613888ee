"""Reads and judges archived replies as if they had just been fetched. Nothing is fetched."""

import logging
from collections import Counter
from enum import StrEnum

from django.utils import timezone

from canon.urls import origin_of, url_key
from catalog.fields import CRAWLED_NAMES
from catalog.models import FoundKeyword, Resource, ResourceText, Topic
from crawler.discovery.sources.finds import is_described_by_repository
from crawler.fetching.client import Response
from crawler.fetching.warc import ArchivedResponse
from crawler.frontier.enqueue import DiscoveredLink
from crawler.frontier.locking import locked
from crawler.frontier.ranking import favour, rerank
from crawler.learning.rescoring import rescore
from crawler.models import Crawl, Fingerprint, Url
from crawler.pipeline.analyse import examine
from crawler.pipeline.context import TopicContext
from crawler.pipeline.download import interpret, is_readable
from crawler.pipeline.enqueue_links import add_new_links
from crawler.pipeline.results import Download, Find, PageResult
from crawler.pipeline.save_resource import add_text, draft, keep_page
from crawler.pipeline.site_records.find_evidence import doubt_columns, renew_evidence
from crawler.pipeline.site_records.rechoosing import rechoose
from crawler.pipeline.site_records.site_samples import renew_sample
from crawler.reading.reader import Reader
from crawler.upkeep.referrals import count_referrals

log = logging.getLogger(__name__)


class ReanalysisOutcome(StrEnum):
    NEW = "New finds"
    REREAD = "Undecided finds read again"
    KNOWN = "Left as they were"
    NOT_KEPT = "Not kept"
    NO_PAGE = "Not pages"
    PARTIAL = "Not archived whole"
    EXCLUDED = "Excluded by a rule"
    UNREADABLE = "Unreadable"


class Reanalysis:
    """Give it each reply, the oldest first, and then finish. To stop halfway, or to run twice, does no harm."""

    def __init__(self, topic: Topic, reader: Reader) -> None:
        self._topic, self._loaded, self._reader = topic, TopicContext(topic), reader
        self.fates = Counter[ReanalysisOutcome]()

    def take(self, reply: Response) -> None:
        self.fates[self._fate(reply)] += 1

    def finish(self) -> None:
        rechoose(self._loaded)
        rescore(self._topic)
        if self.fates[ReanalysisOutcome.NEW]:
            Crawl.objects.filter(pk=self._topic.pk).update(last_page_at=timezone.now())
            count_referrals(self._topic)

    def _fate(self, reply: Response) -> ReanalysisOutcome:
        is_page = is_readable(reply.content_type) and reply.url != origin_of(reply.url) + "/robots.txt"
        if not (is_page and 200 <= reply.status < 300):
            return ReanalysisOutcome.NO_PAGE
        if reply.skipped or reply.truncated or reply.status == 206:
            return ReanalysisOutcome.PARTIAL
        address = reply.stable_url if isinstance(reply, ArchivedResponse) else reply.url
        if any(map(self._loaded.exclusions.match, (reply.url, address))):
            return ReanalysisOutcome.EXCLUDED
        known = Url.objects.filter(topic=self._topic, key=url_key(address)).first()
        download = interpret(reply, known.anchor if known else "", stable_url=address)
        assert isinstance(download, Download)
        try:
            result = examine(download, self._loaded.judge, self._reader, is_resource=bool(known and known.resource_id))
        except Exception:  # one page that trips a parser must not cost the rest
            log.exception("A fault in reading %s", reply.url)
            return ReanalysisOutcome.UNREADABLE
        if result.state in (Url.State.UNREADABLE, Url.State.LATER, Url.State.NEEDS_BROWSER):
            return ReanalysisOutcome.UNREADABLE
        with locked(self._topic) as crawl:
            url = self._url(address, crawl)
            fate = self._store(url, result)
            renew_sample(self._topic, result.evidence)
        add_new_links(self._loaded, url, result)
        return fate

    def _url(self, address: str, crawl: Crawl) -> Url:
        urls = Url.objects.filter(topic=self._topic, key=url_key(address))
        if not urls.exists():
            self._loaded.growth(crawl).add([DiscoveredLink(address)])
        return urls.get()

    def _store(self, url: Url, result: PageResult) -> ReanalysisOutcome:
        if url.resource_id and not result.find:
            return ReanalysisOutcome.KNOWN
        url.state, url.title, url.due_at, url.lease = result.state, result.title, None, 0
        result.explain(url)
        url.fetched_at = url.fetched_at or timezone.now()
        if url.approved is None:  # a verdict was passed on to its links as a difference from this
            url.relevance = result.relevance
        fate = self._keep(url, result.find) if result.find else ReanalysisOutcome.NOT_KEPT
        url.save()
        rerank([url.site_id])
        return fate

    def _keep(self, url: Url, find: Find) -> ReanalysisOutcome:
        kept = keep_page(find, self._loaded, url)
        if kept.is_new:
            site = url.site
            site.finds, site.since_find = site.finds + 1, 0
            site.favour = favour(site)
            site.save(update_fields=["finds", "since_find", "favour"])
            return ReanalysisOutcome.NEW
        if url.state == Url.State.COPY:
            return ReanalysisOutcome.KNOWN
        return ReanalysisOutcome.REREAD if self._renew(kept.resource.pk, find) else ReanalysisOutcome.KNOWN

    def _renew(self, resource_id: int, find: Find) -> bool:
        """Put the new reading in place of the old, in a find of the crawler's that awaits its verdict."""
        undecided = Resource.objects.filter(status=Resource.Status.PENDING, origin=Resource.Origin.CRAWLED)
        if not (resource := undecided.select_for_update().filter(pk=resource_id).first()):
            return False
        fresh = draft(find, self._loaded)
        # With other addresses, its text and some of its fields may have come from a better copy.
        is_sole = resource.addresses.count() == 1
        names = [
            name for name in CRAWLED_NAMES if name not in resource.edited_fields and (is_sole or getattr(fresh, name))
        ]
        if is_described_by_repository(resource):
            names = [name for name in names if getattr(resource, name) in ("", [])]
        values = {name: getattr(fresh, name) for name in (*names, "notes", "service_trouble", "signals")}
        values |= doubt_columns(resource, find.document, names)
        undecided.filter(pk=resource_id).update(**values, scored_with=0)
        renew_evidence(resource, fresh, find.document)
        if is_sole:
            for model in (ResourceText, FoundKeyword, Fingerprint):
                model.objects.filter(resource=resource).delete()
            add_text(resource, find)
        return True
