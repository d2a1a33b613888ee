"""The crawler reads what people decided and imported, and changes course.

Each step compares how things stand with how they should, so following a decision twice changes nothing.
"""

import math
import time
from collections.abc import Collection
from datetime import timedelta

from django.db import connection
from django.utils import timezone

from canon.url_causes import UrlCause
from catalog.db.bulk import insert_rows, update_models, update_rows
from catalog.db.chunks import chunks, id_chunks
from catalog.models import Address, Decision, Resource, ResourceText, Topic
from crawler.frontier.locking import crawl_of, locked
from crawler.frontier.ranking import PINNED, favour, rerank
from crawler.frontier.states import UNFETCHED
from crawler.judging.links.features import revise
from crawler.judging.links.model import LinkCandidate
from crawler.models import Crawl, Fingerprint, Link, Site, Url
from crawler.pipeline.context import TopicContext
from crawler.pipeline.identity.duplicates import fingerprints_of
from crawler.pipeline.seeds import offer, refetch

# MySQL's ids do not commit in order, so a decision is passed only once any with a lower id must have committed.
SETTLING_TIME = timedelta(seconds=60)
# A verdict moves a page's links only a little. The best pages also link to much that is general, and a near miss is
# often the road to pages that are wanted.
APPROVAL_SHARE = 0.1
REJECTION_SHARE = 0.25


def follow_decisions(topic: Topic, seconds: float = math.inf) -> None:
    """Follow the decisions that are new, for about so long. The next call goes on from there."""
    deadline = time.monotonic() + seconds
    loaded = TopicContext(topic)
    settled = timezone.now() - (SETTLING_TIME if connection.vendor == "mysql" else timedelta())
    may_pass = True
    for ids in id_chunks(topic.decisions.filter(pk__gt=crawl_of(topic).decisions_followed_to)):
        decisions = list(Decision.objects.filter(pk__in=ids).values_list("resource", "resource__merged_into", "at"))
        resource_ids = {pk for *resources, _ in decisions for pk in resources if pk}
        _adopt_addresses(topic, resource_ids)
        _take_fingerprints(topic, resource_ids)
        _pass_on_verdicts(loaded, resource_ids)
        if may_pass := may_pass and all(at <= settled for *_, at in decisions):
            Crawl.objects.filter(pk=topic.pk, decisions_followed_to__lt=ids[-1]).update(decisions_followed_to=ids[-1])
        if time.monotonic() > deadline:
            return


def _adopt_addresses(topic: Topic, resource_ids: Collection[int]) -> None:
    """Point each URL to the resource that now has its address. What people brought in serves as seeds."""
    addresses = Address.objects.filter(resource__in=resource_ids)
    brought = addresses.exclude(resource__origin=Resource.Origin.CRAWLED)
    wanted = brought.exclude(resource__status=Resource.Status.REJECTED).values_list("url", flat=True)
    offer(topic, list(wanted), "A person added it to the catalogue.", cause=UrlCause.ADDED)
    for chunk in chunks(list(addresses.values_list("key", "resource"))):
        owners = dict(chunk)
        with locked(topic):
            urls = Url.objects.filter(topic=topic, key__in=owners).values_list("pk", "key", "resource")
            update_rows(Url, ["resource"], [(owners[key], pk) for pk, key, owner in urls if owner != owners[key]])
    # A copy that a moderator has separated has no text of its own until it is read again.
    separated = Decision.objects.filter(resource__in=resource_ids, action=Decision.Action.SEPARATE)
    for resource_id, at in separated.filter(resource__full_text__text="").values_list("resource", "at"):
        refetch(Url.objects.filter(resource=resource_id, fetched_at__lt=at).exclude(state__in=UNFETCHED))


def _take_fingerprints(topic: Topic, resource_ids: Collection[int]) -> None:
    """So that copies of what was imported are known for copies."""
    lacking = ResourceText.objects.filter(resource__in=resource_ids, resource__fingerprints=None, resource__signals=[])
    texts = lacking.values_list("resource", "resource__doi", "text").iterator(chunk_size=20)
    rows = [(pk, key) for pk, doi, text in texts for key in fingerprints_of(doi, text)]
    if rows:
        with locked(topic):
            still_there = set(
                Resource.objects.filter(pk__in=resource_ids, fingerprints=None).values_list("pk", flat=True)
            )
            insert_rows(Fingerprint, ["resource", "key"], [row for row in rows if row[0] in still_there])


def _pass_on_verdicts(loaded: TopicContext, resource_ids: Collection[int]) -> None:
    """An approval raises the page's links and its site. A rejection as off topic lowers them."""
    read = Url.objects.filter(resource__in=resource_ids, relevance__isnull=False).select_related("resource")
    for url in read.exclude(state=Url.State.COPY):
        approved = _verdict(url.resource)
        if approved == url.approved:
            continue
        with locked(loaded.topic) as crawl:
            if Url.objects.filter(pk=url.pk, approved=url.approved).update(approved=approved):
                site = Site.objects.get(pk=url.site_id)
                site.approved += (approved is True) - (url.approved is True)
                site.rejected += (approved is False) - (url.approved is False)
                site.favour = favour(site)
                site.save(update_fields=["approved", "rejected", "favour"])
                rerank({site.pk} | _revise_links(loaded, crawl, url, approved))


def _verdict(resource: Resource | None) -> bool | None:
    if resource and resource.status == Resource.Status.APPROVED:
        return True
    return False if resource and resource.rejection == Resource.Rejection.OFF_TOPIC else None


def _worth(relevance: float, approved: bool | None) -> float:
    """What a page counts for among the referrers of its links."""
    if approved is None:
        return relevance
    return relevance + APPROVAL_SHARE * (1 - relevance) if approved else relevance * (1 - REJECTION_SHARE)


def _revise_links(loaded: TopicContext, crawl: Crawl, page: Url, approved: bool | None) -> set[int]:
    """Returns the sites that were touched."""
    was, now = (_worth(page.relevance or 0, said) for said in (page.approved, approved))
    links = Link.objects.filter(source=page).select_related("target")
    targets = [
        link.target for link in links if link.target.state == Url.State.WAITING and link.target.priority < PINNED
    ]
    for target in targets:
        target.evidence = revise(bytes(target.evidence), was, now)
    leads = [LinkCandidate(bytes(target.evidence), target.anchor, target.address) for target in targets]
    for target, priority in zip(targets, loaded.link_model(crawl).priorities(leads), strict=True):
        target.priority = priority
    update_models(targets, ["evidence", "priority"])
    return {target.site_id for target in targets}
