"""Hands out the best ready URLs, one for each host."""

import time
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from django.conf import settings
from django.db import connection
from django.db.models import Q

from canon.url_causes import UrlCause
from canon.urls import domain_of, host_of
from catalog.db.bulk import update_rows
from catalog.models import Topic
from crawler.fetching.robots import RobotsRules
from crawler.frontier import hosts
from crawler.frontier.chains import next_address
from crawler.frontier.locking import locked
from crawler.frontier.ranking import BEST_WAITING, rerank
from crawler.frontier.robots import RobotsCache, RobotsRequest
from crawler.frontier.selection import UrlSelection
from crawler.models import Site, Url

BEING_FETCHED = (Url.State.FETCHING, UrlCause.FETCHING, "It is being fetched.")
CANDIDATES_PER_CLAIM = 3
HOSTS_PER_DOMAIN = 2  # in one claim, while other domains wait: subdomains cost nothing to make
SLOW_SITE_SECONDS = 10  # for a reply


@dataclass(slots=True)
class Claim:
    """A URL that one worker holds, with the host that it may ask for it."""

    url: Url
    robots: RobotsRules | RobotsRequest  # a request takes this turn in the URL's place
    host_id: int
    lease: int
    until: float
    is_slow: bool = False  # its site has lately been


@dataclass(frozen=True, slots=True)
class ClaimLimits:
    """What a worker has room for, besides sites that have proved quick."""

    slow_sites: int | None = None  # None for any number
    untried_sites: bool = True
    only: UrlSelection | None = None  # the few URLs that it may take, whatever their sites' pace


NO_LIMITS = ClaimLimits()


class ReadySite(NamedTuple):
    site_id: int
    host_id: int
    host: str
    is_slow: bool = False


def claim(topic: Topic, most: int, robots: RobotsCache, limits: ClaimLimits = NO_LIMITS) -> list[Claim]:
    candidates = _varied(_ready_sites(topic, most * CANDIDATES_PER_CLAIM, limits))
    slow = [each.site_id for each in candidates if each.is_slow]
    if limits.slow_sites is not None:
        candidates = [each for each in candidates if each.site_id not in slow[limits.slow_sites :]]
    if not candidates:
        return []
    lease = hosts.new_lease()
    with locked(topic):
        until = time.time() + settings.KB_LEASE_SECONDS
        chosen = _lease_hosts(candidates, most, lease, until)
        urls = limits.only.one_of_each(chosen) if limits.only else _best_urls(chosen)
        claims = [
            Claim(url, robots.consult(next_address(url)), chosen[url.site_id], lease, until, url.site_id in slow)
            for url in urls
        ]
        claims = [each for each in claims if _has_right_host(each)]
        rows = [(*BEING_FETCHED, each.lease, until, each.url.pk) for each in claims]
        update_rows(Url, ["state", "cause", "reason", "lease", "due_at"], rows)
        unused = set(chosen.values()) - {each.host_id for each in claims}
        hosts.release([hosts.Release(host_id, lease, None) for host_id in unused])
        rerank(chosen.keys() - {url.site_id for url in urls})
    return claims


def renew(topic: Topic, claims: Collection[Claim]) -> None:
    """Extend claims that are still in hand. If any has run out it is too late: others may have taken over."""
    with locked(topic):
        alive = [each for each in claims if each.until > time.time()]
        if not alive:
            return
        until = time.time() + settings.KB_LEASE_SECONDS
        leases = {each.lease for each in alive}
        Url.objects.filter(pk__in=[each.url.pk for each in alive], lease__in=leases).update(due_at=until)
        hosts.renew([each.host_id for each in alive], leases, until)
    for each in alive:
        each.until = until


def has_work(topic: Topic, within_seconds: float) -> bool:
    """Whether anything is leased, or can be claimed so soon."""
    horizon = time.time() + within_seconds
    longest_lease = max(settings.KB_LEASE_SECONDS, hosts.VISIT_LEASE_SECONDS)
    is_held = ~Q(host__lease=0) & Q(host__ready_at__lte=horizon + longest_lease)
    sites = Site.objects.filter(topic=topic, rank__isnull=False, due_at__lte=horizon)
    # In the order that work moves in, so that none can slip between two of the questions.
    return (
        Url.objects.filter(topic=topic, state=Url.State.FETCHING).exists()
        or topic.pk in Url.objects.filter(due_at__lte=horizon).values_list("topic", flat=True)
        or sites.filter(Q(host__ready_at__lte=horizon) | is_held).exists()
    )


def _ready_sites(topic: Topic, most: int, limits: ClaimLimits) -> list[ReadySite]:
    if limits.only:
        return [ReadySite(*row) for row in limits.only.ready_sites()]
    # The order of the join is forced, so that the index on rank serves the ORDER BY and the scan stops at the LIMIT.
    join = "CROSS JOIN" if connection.vendor == "sqlite" else "STRAIGHT_JOIN"
    now = time.time()
    is_slow = f"COALESCE(site.reply_seconds, 0) >= {SLOW_SITE_SECONDS:f}"
    pace = f" AND NOT ({is_slow})" if limits.slow_sites == 0 else ""
    pace += "" if limits.untried_sites else " AND site.reply_seconds IS NOT NULL"
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT site.id, host.id, host.name, {is_slow} FROM crawler_site site {join} crawler_host host"
            " WHERE host.id = site.host_id AND site.topic_id = %s AND site.`rank` IS NOT NULL"
            f" AND site.due_at <= %s AND host.ready_at <= %s{pace} ORDER BY site.`rank` DESC LIMIT %s",
            [topic.pk, now, now, most],
        )
        return [ReadySite(*row) for row in cursor.fetchall()]


def _varied(candidates: list[ReadySite]) -> list[ReadySite]:
    """The best site of each host, with the surplus hosts of any one domain moved to the back."""
    best_of_host: dict[int, ReadySite] = {}
    for candidate in candidates:
        best_of_host.setdefault(candidate.host_id, candidate)
    seen = Counter[str]()

    def is_surplus(candidate: ReadySite) -> bool:
        seen[domain := domain_of(candidate.host)] += 1
        return seen[domain] > HOSTS_PER_DOMAIN

    return sorted(best_of_host.values(), key=is_surplus)


def _lease_hosts(candidates: list[ReadySite], most: int, lease: int, until: float) -> dict[int, int]:
    """The host of each site whose lease was won. Another worker may just have taken the best, so try further down."""
    chosen: dict[int, int] = {}
    while candidates and (wanted := most - len(chosen)):
        tried, candidates = candidates[:wanted], candidates[wanted:]
        taken = hosts.take([each.host_id for each in tried], lease, until)
        chosen |= {each.site_id: each.host_id for each in tried if each.host_id in taken}
    return chosen


def _best_urls(site_ids: Collection[int]) -> list[Url]:
    if not site_ids:
        return []
    return list(
        Url.objects.raw(
            f"SELECT url.* FROM crawler_site JOIN crawler_url url ON url.id = (SELECT id {BEST_WAITING})"
            f" WHERE crawler_site.id IN ({', '.join(['%s'] * len(site_ids))}) ORDER BY url.priority DESC",
            list(site_ids),
        )
    )


def _has_right_host(claim: Claim) -> bool:
    """A robots.txt that redirects to another host is fetched in that host's turn, so the claim needs that lease."""
    if not isinstance(claim.robots, RobotsRequest) or (name := host_of(claim.robots.url)) == host_of(
        next_address(claim.url)
    ):
        return True
    claim.host_id, claim.lease = hosts.host_ids([name])[name], hosts.new_lease()
    if hosts.take([claim.host_id], claim.lease, claim.until):
        return True
    Site.objects.filter(pk=claim.url.site_id).update(due_at=time.time() + 1)
    return False
