"""Copies onto resources what refers to them: how many pages and sites, and in what words."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count

from canon.urls import site_of
from catalog.db.change_log import announce
from catalog.db.chunks import chunks
from catalog.models import Resource, Topic
from crawler.frontier.locking import crawl_of
from crawler.models import Crawl, Link, Url
from crawler.reading.text import squeezed

MAX_REFERRERS_SHOWN = 20
MAX_ANCHORS = 20
OVERLAP = timedelta(seconds=2)  # for machines whose clocks differ a little
RESOURCES_AT_ONCE = 40


class Referral(NamedTuple):
    page: str
    anchor: str


def count_referrals(topic: Topic) -> None:
    """Count again for the resources that were found, or linked to, since the last count.

    This is done once a shift, not once a page, or a resource that every page links to would be counted for each.
    """
    crawl = crawl_of(topic)
    if crawl.last_page_at == crawl.referrals_counted_to:
        return
    since = crawl.referrals_counted_to - OVERLAP if crawl.referrals_counted_to else topic.created_at
    touched: set[int] = set()
    for pages in chunks(list(Url.objects.filter(topic=topic, fetched_at__gte=since).values_list("pk", flat=True)), 500):
        for row in Url.objects.filter(pk__in=pages).values_list("resource", "redirect__resource"):
            touched.update(filter(None, row))
        for row in Link.objects.filter(source__in=pages).values_list("target__resource", "target__redirect__resource"):
            touched.update(filter(None, row))
    for ids in chunks(sorted(touched), RESOURCES_AT_ONCE):
        _write(_referrals(ids))
    Crawl.objects.filter(pk=topic.pk).update(referrals_counted_to=crawl.last_page_at)


def _referrals(resource_ids: Collection[int]) -> dict[int, list[Referral]]:
    """One for each page that links to any address of a resource, directly or through a redirect."""
    found: dict[int, dict[object, Referral]] = defaultdict(dict)
    for target in ("target__resource", "target__redirect__resource"):
        links = Link.objects.filter(**{f"{target}__in": resource_ids})
        for pk, page, copy_of, anchor in links.values_list(target, "source__address", "source__resource", "anchor"):
            if copy_of != pk:
                found[pk].setdefault(copy_of or page, Referral(page, anchor))
    return {pk: sorted(referrals.values()) for pk, referrals in found.items()}


@transaction.atomic
def _write(referrals: dict[int, list[Referral]]) -> None:
    names = ["referrals", "referring_sites", "referrers", "anchor_text", "quality"]
    changed = []
    resources = Resource.objects.filter(pk__in=referrals)
    keywords = dict(resources.annotate(count=Count("found_keywords")).values_list("pk", "count"))
    for resource in resources.only(*names):
        before = [getattr(resource, name) for name in names]
        own = referrals[resource.pk]
        resource.referrals = max(len(own), resource.referrals)  # an import may know of more
        resource.referring_sites = len({site_of(referral.page) for referral in own})
        resource.referrers = [referral.page for referral in own[:MAX_REFERRERS_SHOWN]]
        resource.anchor_text = "\n".join(_commonest([referral.anchor for referral in own if referral.anchor]))
        resource.rank_quality(keywords.get(resource.pk, 0))
        if [getattr(resource, name) for name in names] != before:
            resource.save(update_fields=names)
            changed.append(resource.pk)
    announce(list(Resource.objects.public().filter(pk__in=changed).values_list("pk", flat=True)))


def _commonest(anchors: list[str]) -> list[str]:
    """Those that differ only in capitals, spaces or punctuation count as one, under their first spelling."""
    spellings: dict[str, str] = {}
    counts = Counter(spellings.setdefault(squeezed(anchor), anchor) for anchor in anchors)
    return [anchor for anchor, _ in counts.most_common(MAX_ANCHORS)]
