"""Queues an article from OpenAlex's own metadata and abstract, when its publisher turns the crawler away."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.db.models import QuerySet

from canon.publications import PublicationType
from canon.url_causes import UrlCause
from canon.urls import url_key
from catalog.db.chunks import id_chunks
from catalog.models import Topic
from crawler.control.described import cannot_judge
from crawler.fetching.services.openalex import OpenAlex, Work
from crawler.fetching.services.service import ServiceError
from crawler.frontier.chains import destination
from crawler.frontier.locking import locked
from crawler.frontier.states import UNFETCHED
from crawler.judging.assessment import Verdict
from crawler.models import HeldWork, Url
from crawler.pipeline.analyse import find_in
from crawler.pipeline.context import TopicContext
from crawler.pipeline.save_resource import keep
from crawler.pipeline.seeds import urls_at
from crawler.reading.document import Document

LOOKUPS_PER_ROUND = 50
NOTE = "Its publisher turned the crawler away, so this is OpenAlex's description of it."

log = logging.getLogger(__name__)


def openalex() -> OpenAlex:
    return OpenAlex(settings.KB_OPENALEX_KEY, settings.KB_OPENALEX_URL, settings.KB_CONTACT_URL)


def hold_works(topic: Topic, works: Sequence[Work]) -> None:
    """Keep the records of works whose addresses are in the frontier, until it is known what became of those."""
    by_key = {url_key(work.url): work for work in works}
    with locked(topic):
        urls = urls_at(topic, [work.url for work in works]).filter(resource=None, held_work=None)
        held = [HeldWork(url_id=pk, record=asdict(by_key[key])) for pk, key in urls.values_list("pk", "key")]
        HeldWork.objects.bulk_create(held)


def queue_blocked_articles(topic: Topic) -> None:
    if settings.KB_OPENALEX_KEY and topic.traits.is_bibliographic:
        _look_up_dois(topic)
    loaded = TopicContext(topic)
    unsettled = HeldWork.objects.filter(is_settled=False, url__topic=topic).exclude(url__state__in=UNFETCHED)
    for ids in id_chunks(unsettled):
        if cannot_judge(topic):
            return
        for held in HeldWork.objects.filter(pk__in=ids).select_related("url"):
            if (end := destination(held.url)).state in UNFETCHED:
                continue
            if _blocked(topic).filter(pk=end.pk).exists():
                _queue(loaded, end, _document(held.record, end.address))
            HeldWork.objects.filter(pk=held.pk).update(is_settled=True, record={})


def _blocked(topic: Topic) -> QuerySet[Url]:
    """A page that is gone, or that asks not to be indexed, is not blocked."""
    refused = topic.urls.filter(state__in=[Url.State.FORBIDDEN, Url.State.FAILED, Url.State.NO_CONTENT], resource=None)
    return refused.exclude(status_code__in=[HTTPStatus.NOT_FOUND, HTTPStatus.GONE]).exclude(
        cause__in=[UrlCause.NOINDEX, UrlCause.OWN_FAULT]
    )


def _look_up_dois(topic: Topic) -> None:
    """Ask about the blocked URLs that links led to, where the address, or one that redirects to it, holds a DOI."""
    unasked = _blocked(topic).filter(held_work=None)
    own = unasked.filter(address__contains="/10.").values_list("pk", "address")
    referred = unasked.filter(redirected__address__contains="/10.").values_list("pk", "redirected__address")
    for pk, address in dict([*own[:LOOKUPS_PER_ROUND], *referred[:LOOKUPS_PER_ROUND]]).items():
        try:
            work = openalex().work(address)
        except ServiceError as error:
            log.warning("%s", error)
            return
        HeldWork.objects.get_or_create(url_id=pk, defaults={"record": asdict(work)} if work else {"is_settled": True})


def _document(record: dict[str, Any], address: str) -> Document:
    return Document(
        url=address,
        format="html",
        title=record["title"],
        text=record["abstract"],
        abstract=record["abstract"],
        authors=tuple(record["authors"]),
        published=record["published"],
        doi=record["doi"],
        publisher=record["publisher"],
        language=record["language"],
        type=PublicationType(record["type"]),
        notes=(NOTE,),
    )


def _queue(loaded: TopicContext, url: Url, document: Document) -> None:
    """It is judged as any page is."""
    glance = loaded.judge.glance(document)
    find = find_in(document, loaded.judge) if glance.passes else None
    row = Url.objects.filter(pk=url.pk)
    with locked(loaded.topic):
        if find and find.assessment.verdict != Verdict.OFF_TOPIC:
            resource = keep(find, loaded).resource
            row.update(resource=resource, reason=f"{url.reason} OpenAlex's description of it was kept instead.")
        else:
            why = find.assessment.reason if find else glance.reason
            row.update(reason=f"{url.reason} OpenAlex's description of it was judged off topic: {why}")
