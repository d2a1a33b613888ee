"""Keeps a chain of redirects on a URL's row between hops, so that any worker can make the next request.

While the next hop is on another site, the row waits in that site's queue. So it is claimed in the right host's turn.
Once a hop has a row of its own, the earlier row points to it. Those pointers are followed here too.
"""

from django.db.models import QuerySet

from canon.urls import host_of, origin_of, text_key
from crawler.fetching.redirects import MAX_REDIRECTS, RedirectChain
from crawler.frontier.hosts import host_ids
from crawler.frontier.ranking import PINNED
from crawler.models import Site, Url

MAX_SOURCES = 100  # of one address, at each step back


def chain_of(url: Url) -> RedirectChain:
    return RedirectChain.from_json(url.chain) if url.chain else RedirectChain.starting_at(url.address)


def next_address(url: Url) -> str:
    """What to ask for when a URL is claimed."""
    return chain_of(url).url if url.chain else url.address


def destination(url: Url) -> Url:
    """Where its redirects ended, or the URL itself."""
    for _ in range(MAX_REDIRECTS):
        if url.state != Url.State.REDIRECTED or not (target := Url.objects.filter(pk=url.redirect_id or 0).first()):
            break
        url = target
    return url


def keys_leading_from(topic_id: int, key: int) -> list[int]:
    """An address, and each that it is known to lead to in turn."""
    keys = [key]
    while len(keys) <= MAX_REDIRECTS:
        step = Url.objects.filter(topic=topic_id, key=keys[-1], state=Url.State.REDIRECTED)
        if (target := step.values_list("redirect__key", flat=True).first()) is None or target in keys:
            break
        keys.append(target)
    return keys


def keys_leading_to(topic_id: int, key: int) -> list[int]:
    """An address, and all that are known to lead to it."""
    keys, latest = [key], [key]
    for _ in range(MAX_REDIRECTS):
        sources = Url.objects.filter(redirect__topic=topic_id, redirect__key__in=latest)[:MAX_SOURCES]
        rows = sources.values_list("key", "state")
        latest = [each for each, state in rows if state == Url.State.REDIRECTED and each not in keys]
        if not latest:
            break
        keys += latest
    return keys


def usual_priority(url: Url) -> float:
    """Its priority before its chain sent it to the front."""
    return url.priority if not url.chain or url.chain["priority"] is None else float(url.chain["priority"])


def attach(url: Url, chain: RedirectChain) -> set[int]:
    """Says which sites to rerank. Cookies and signatures expire, so a hop that has any goes to the front."""
    usual = url.chain["priority"] if url.chain else None
    if usual is None and (chain.cookies or not chain.hops[-1].is_stable):
        usual, url.priority = url.priority, max(url.priority, PINNED)
    url.chain = chain.as_json() | {"priority": usual}
    return _queue_at(url, chain.url)


def detach(url: Url) -> set[int]:
    """Forget a URL's chain with its cookies. Says which sites to rerank."""
    if not url.chain:
        return set()
    url.priority = usual_priority(url)
    url.chain = None
    return _queue_at(url, url.address)


def detach_all(urls: QuerySet[Url]) -> None:
    for url in urls.filter(chain__isnull=False):
        detach(url)


def _queue_at(url: Url, address: str) -> set[int]:
    origin, host, left = origin_of(address), host_of(address), url.site_id
    site = {"topic_id": url.topic_id, "key": text_key(origin)}
    found = Site.objects.filter(**site).values_list("pk", flat=True).first()
    url.site_id = found or Site.objects.create(**site, origin=origin, host_id=host_ids([host])[host]).pk
    url.save(update_fields=["chain", "priority", "site"])
    return {left, url.site_id}
