"""Judges a held page again, with what the probes of its images have shown."""

import logging
from dataclasses import asdict

from django.db.models import F
from django.utils import timezone

from catalog.models import Resource
from crawler.frontier import leased_queue
from crawler.frontier.locking import locked
from crawler.frontier.states import READ
from crawler.frontier.url_patterns import UrlPatterns
from crawler.judging.assessment import Assessment, Verdict
from crawler.judging.webcams.detectors import images
from crawler.judging.webcams.judge import WebcamJudge
from crawler.models import HeldPage, Site, Tally, Url
from crawler.pipeline.analyse import examine
from crawler.pipeline.context import TopicContext
from crawler.pipeline.results import EXPLANATION_FIELDS, Find, PageResult
from crawler.pipeline.save_resource import keep_page
from crawler.pipeline.webcams import probe_schedule
from crawler.pipeline.webcams.defer_page import download_of
from crawler.reading.reader import Reader

log = logging.getLogger(__name__)


def rejudge(loaded: TopicContext, page: HeldPage, reader: Reader) -> None:
    """The page is deleted once none of its images has a probe to come."""
    targets = list(page.watches.defer("thumbnail"))
    result = None
    if isinstance(judge := loaded.judge, WebcamJudge) and not leased_queue.is_fatal(page):
        seeing = judge.seeing({each.url: probe_schedule.sightings(each) for each in targets if each.tried_at})
        try:
            result = examine(download_of(page), seeing, reader, is_resource=page.url.resource_id is not None)
        except Exception:  # a fault costs one page, not the crawl
            log.exception("A fault in judging %s again", page.url.address)
    with locked(loaded.topic):
        if not leased_queue.release(page, None):
            return
        # In any other state, a rule or a later fetch has overtaken the page.
        url = Url.objects.filter(pk=page.url_id, state__in=READ).first()
        if url and result:
            _store(loaded, url, result)
        if not (url and result and any(each.due_at for each in targets)):
            page.delete()


def _store(loaded: TopicContext, url: Url, result: PageResult) -> None:
    before = url.state
    if result.find:
        _keep(loaded, url, result.find)
    else:
        result.explain(url)
    url.relevance = result.relevance
    url.save(update_fields=["state", *EXPLANATION_FIELDS, "resource", "relevance"])
    if url.state != before and url.fetched_at:
        day = timezone.localdate(url.fetched_at)
        if Tally.objects.filter(topic=loaded.topic, day=day, state=before, count__gt=0).update(count=F("count") - 1):
            tally, _ = Tally.objects.get_or_create(topic=loaded.topic, day=day, state=url.state)
            Tally.objects.filter(pk=tally.pk).update(count=F("count") + 1)


def _keep(loaded: TopicContext, url: Url, find: Find) -> None:
    assessment, was_kept = find.assessment, url.resource_id and url.state != Url.State.COPY
    url.state = Url.State.KEPT
    kept = keep_page(find, loaded, url)
    if kept.is_new:
        Site.objects.filter(pk=url.site_id).update(finds=F("finds") + 1, since_find=0)
        shapes = UrlPatterns(loaded.topic, [url.address])
        shapes.hit(url.address, kept.resource.found_via, find.document.text)
        shapes.save()
    elif url.state == Url.State.COPY and not was_kept:
        return
    url.state, url.cause, url.reason = Url.State.KEPT, assessment.url_cause, assessment.reason
    resource = Resource.objects.filter(pk=kept.resource.pk)
    resource.update(signals=[asdict(signal) for signal in assessment.signals])
    if not assessment.aside_cause:
        _follow_verdict(kept.resource.pk, assessment)


def _follow_verdict(resource_id: int, assessment: Assessment) -> None:
    """A find leaves the queue if its pictures proved still, and comes back if one changes after all."""
    resource = Resource.objects.filter(pk=resource_id)
    resource.queued().update(reason=assessment.reason, score=assessment.score)
    undecided = resource.filter(status=Resource.Status.PENDING, origin=Resource.Origin.CRAWLED, keep_in_queue=False)
    if assessment.verdict is Verdict.QUEUE:
        set_aside = undecided.filter(aside=Resource.Aside.NO_WEBCAM)
        set_aside.update(aside="", reason=assessment.reason, score=assessment.score)
    elif any(signal.name == images.STILL for signal in assessment.signals):
        undecided.filter(aside="").update(aside=Resource.Aside.NO_WEBCAM)
