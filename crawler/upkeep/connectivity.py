"""Tells a site's outage from ours, by asking other sites at the same moment."""

from collections.abc import Collection
from enum import Enum, auto
from ipaddress import ip_address

from canon.urls import domain_of, host_of
from crawler.fetching.client import FetchError
from crawler.fetching.robots import MAX_ROBOTS_BYTES
from crawler.frontier.fence import NO_FENCE, Fence
from crawler.frontier.polite_fetch import Busy, Refused, visit
from crawler.frontier.url_rules import Exclusions
from crawler.models import Robots
from crawler.pipeline.context import new_fetcher
from crawler.upkeep.due_queue import PATIENCE_SECONDS
from crawler.upkeep.link_probe import same_site

MAX_TEST_SITES = 5
MAX_CANDIDATES = 5000


class Reach(Enum):
    """What must work for a host to answer. A test site tells only about hosts that need the same."""

    NAME = auto()
    PUBLIC_ADDRESS = auto()
    PRIVATE_ADDRESS = auto()


def reach_of(url: str) -> Reach:
    try:
        return Reach.PUBLIC_ADDRESS if ip_address(host_of(url).strip("[]")).is_global else Reach.PRIVATE_ADDRESS
    except ValueError:
        return Reach.NAME


def vouched_for(suspects: Collection[str], fence: Fence = NO_FENCE) -> set[Reach]:
    """Where our connection works: at least half of the other sites that answered most lately answer now."""
    reaches, fence = set(), fence.whole_sites
    for reach in set(map(reach_of, suspects)):
        answers = [
            answer for url in _test_sites(reach, suspects, fence) if (answer := _answers(url, fence)) is not None
        ]
        if answers and 2 * sum(answers) >= len(answers):
            reaches.add(reach)
    return reaches


def _test_sites(reach: Reach, suspects: Collection[str], fence: Fence) -> list[str]:
    """The robots.txt of some sites, each of another domain. Every site expects to be asked for that."""
    suspected = {domain_of(host_of(url)) for url in suspects}
    by_domain: dict[str, str] = {}
    latest = Robots.objects.filter(expires_at__gt=0).order_by("-expires_at").values_list("origin", flat=True)
    for url in (f"{origin}/robots.txt" for origin in latest[:MAX_CANDIDATES]):
        if reach_of(url) is reach and fence.holds(url) and (domain := domain_of(host_of(url))) not in suspected:
            by_domain.setdefault(domain, url)
    return list(by_domain.values())[:MAX_TEST_SITES]


def _answers(url: str, fence: Fence) -> bool | None:
    """None if it could not be asked. The fetcher is new, since a kept connection would prove nothing about look-ups."""
    try:
        with new_fetcher() as fetcher:
            visited = visit(
                url,
                fetcher,
                exclusions=Exclusions((), fence),
                max_bytes=MAX_ROBOTS_BYTES,
                truncate=True,
                patience_seconds=PATIENCE_SECONDS,
            )
    except (Busy, Refused):
        return None
    except FetchError:
        return False
    return visited.reply.status < 500 and same_site(url, visited.reply.url)
