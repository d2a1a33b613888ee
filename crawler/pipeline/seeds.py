"""Ways into the frontier other than a link: seeds, suggestions, search results, and fetching again."""

from collections.abc import Iterable

from django.db.models import QuerySet

from canon.urls import url_key
from catalog.db.chunks import chunks
from catalog.models import Topic
from crawler.frontier.ranking import PINNED
from crawler.frontier.states import move
from crawler.models import Url


def seeds_of(topic: Topic) -> QuerySet[Url]:
    return Url.objects.filter(topic=topic, is_seed__in=[True]).order_by("pk")  # a bare True skips SQLite's index


def add_seeds(topic: Topic, addresses: Iterable[str]) -> int:
    """Make canonical addresses seeds, and say how many were not seeds already."""
    added = 0
    for chunk in chunks(addresses):
        offer(topic, chunk, "It is a seed.")
        added += urls_at(topic, chunk).filter(is_seed=False).update(is_seed=True)
    return added


def remove_seeds(topic: Topic, seeds: QuerySet[Url]) -> None:
    """What has been fetched stays. A seed that has not been is fetched only if a link leads to it."""
    unfetched = seeds.filter(state__in=[Url.State.WAITING, Url.State.LATER], referrer=None)
    move(topic, unfetched, Url.State.SKIPPED, "It is no longer a seed.", priority=0)
    seeds.update(is_seed=False)


def offer(topic: Topic, addresses: Iterable[str], reason: str, priority: float = PINNED) -> None:
    """Put canonical addresses in the frontier, at the front by default. Those already fetched are left as they are."""
    # Imported here, so that the admin can load this module without loading the models' libraries.
    from crawler.frontier.enqueue import DiscoveredLink
    from crawler.pipeline.context import TopicContext
    from crawler.pipeline.enqueue_links import add_in_chunks

    add_in_chunks(
        TopicContext(topic), [DiscoveredLink(address, priority=priority, reason=reason) for address in addresses]
    )


def refetch(urls: QuerySet[Url]) -> int:
    """Put URLs at the front of the frontier, whatever became of them before. URL rules and robots.txt still apply."""
    topics = Topic.objects.filter(pk__in=set(urls.order_by().values_list("topic", flat=True).distinct()))
    idle = urls.exclude(state=Url.State.FETCHING)
    reason = "It is to be fetched again."
    return sum(
        move(
            topic, idle.filter(topic=topic), Url.State.WAITING, reason, priority=PINNED, attempts=0, expiries=0, hops=0
        )
        for topic in topics
    )


def urls_at(topic: Topic, addresses: Iterable[str]) -> QuerySet[Url]:
    return Url.objects.filter(topic=topic, key__in=[url_key(address) for address in addresses])
