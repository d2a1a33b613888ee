"""Copies onto resources what refers to them: how many pages and sites, and in what words."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count

from canon.urls import domain_of, host_of, site_of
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
    is_own_site: bool = False
    in_menu: bool | None = False


def count_referrals(topic: Topic) -> None:
    """Count again for the resources that were found, or linked to, since the last count.

    This is done once a shift, not once a page, or a resource that every page links to would be counted for each.
    """
    crawl = crawl_of(topic)
    if crawl.last_page_at == crawl.referrals_counted_to:
        return
    since = crawl.referrals_counted_to
    touched = _touched(topic, since - OVERLAP) if since else set(topic.resources.values_list("pk", flat=True))
    for ids in chunks(sorted(touched), RESOURCES_AT_ONCE):
        _write(_referrals(ids))
    Crawl.objects.filter(pk=topic.pk).update(referrals_counted_to=crawl.last_page_at)


def _touched(topic: Topic, since: datetime) -> set[int]:
    touched: set[int] = set()
    for pages in chunks(list(Url.objects.filter(topic=topic, fetched_at__gte=since).values_list("pk", flat=True)), 500):
        for row in Url.objects.filter(pk__in=pages).values_list("resource", "redirect__resource"):
            touched.update(filter(None, row))
        for row in Link.objects.filter(source__in=pages).values_list("target__resource", "target__redirect__resource"):
            touched.update(filter(None, row))
    return touched


def _referrals(resource_ids: Collection[int]) -> dict[int, list[Referral]]:
    """One for each page that links to any address of a resource, directly or through a redirect."""
    found: dict[int, dict[object, Referral]] = defaultdict(dict)
    for target in ("target__resource", "target__redirect__resource"):
        links = Link.objects.filter(**{f"{target}__in": resource_ids})
        rows = links.values_list(target, "target__address", "source__address", "source__resource", "anchor", "in_menu")
        for pk, address, page, copy_of, anchor, in_menu in rows:
            known = found[pk].get(copy_of or page)
            if copy_of != pk and (not known or known.in_menu):
                is_own_site = domain_of(host_of(page)) == domain_of(host_of(address))
                found[pk][copy_of or page] = Referral(page, anchor, is_own_site, in_menu)
    return {pk: sorted(referrals.values(), key=lambda each: each.page) for pk, referrals in found.items() if referrals}


def _that_count(referrals: list[Referral]) -> list[Referral]:
    """Every link in a page's text counts. Another site's menus count once, and a site's own not at all."""
    counted = [each for each in referrals if each.in_menu is False or (each.in_menu is None and not each.is_own_site)]
    sites = {site_of(each.page) for each in counted}
    by_menus = {site_of(each.page): each for each in reversed(referrals) if not each.is_own_site}
    return counted + [each for site, each in by_menus.items() if site not in sites]


@transaction.atomic
def _write(referrals: dict[int, list[Referral]]) -> None:
    names = ["referrals", "referring_sites", "referrers", "anchor_text", "quality"]
    changed = []
    resources = Resource.objects.filter(pk__in=referrals)
    keywords = dict(resources.annotate(count=Count("found_keywords")).values_list("pk", "count"))
    for resource in resources.only("origin", *names):
        before = [getattr(resource, name) for name in names]
        links = referrals[resource.pk]
        counted = _that_count(links)
        is_imported = resource.origin == Resource.Origin.IMPORTED or resource.referrals > len(links)
        resource.referrals = max(len(counted), resource.referrals if is_imported else 0)  # an import may know of more
        resource.referring_sites = len({site_of(each.page) for each in counted if not each.is_own_site})
        resource.referrers = [each.page for each in counted[:MAX_REFERRERS_SHOWN]]
        resource.anchor_text = "\n".join(_commonest([each.anchor for each in links if each.anchor]))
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
