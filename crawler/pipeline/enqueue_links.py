"""Hands a page's links, or its redirect, to the frontier."""

from collections.abc import Sequence

from canon.url_causes import UrlCause
from catalog.db.chunks import chunks
from crawler.frontier.chains import usual_priority
from crawler.frontier.enqueue import MAX_OFFERS, DiscoveredLink
from crawler.frontier.locking import locked
from crawler.frontier.ranking import rerank
from crawler.models import Url
from crawler.pipeline.context import TopicContext
from crawler.pipeline.results import PageResult


def offers_of(result: PageResult, page: Url, *, is_repeat: bool = False) -> list[DiscoveredLink]:
    if result.chain and not result.chain.hops[-1].is_stable:
        return []  # the page's own row makes that hop
    if result.redirect:
        inherited = DiscoveredLink(
            result.redirect,
            page.anchor,
            None,
            page.referrer_id,
            page.distance,
            priority=usual_priority(page),
            cause=UrlCause.REDIRECT,
        )
        reason = f"{page.address} leads to it."
        return [inherited._replace(evidence=bytes(page.evidence), hops=page.hops + 1, reason=reason)]
    distance = 0 if result.keep_links or result.state == Url.State.HUB or page.is_seed else page.distance + 1
    is_repeat = is_repeat or page.relevance is not None
    return [
        DiscoveredLink(
            link.url, link.anchor, clue, page.pk, distance, result.keep_links, is_repeat, in_menu=link.in_menu
        )
        for link, clue in result.links
    ]


def add_in_chunks(loaded: TopicContext, offers: Sequence[DiscoveredLink]) -> int:
    """Each chunk has a transaction of its own. Says how many new URLs now wait."""
    added = 0
    for chunk in chunks(offers, MAX_OFFERS):
        with locked(loaded.topic) as crawl:
            growth = loaded.growth(crawl)
            added += growth.add(chunk)
            rerank(growth.sites)
    return added


def add_new_links(loaded: TopicContext, page: Url, result: PageResult) -> int:
    """For a page that was read again outside a shift."""
    return add_in_chunks(loaded, offers_of(result, page, is_repeat=True)) if result.links else 0
