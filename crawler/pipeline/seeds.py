"""Ways into the frontier other than a link: seeds, suggestions, search results, and fetching again."""

from collections.abc import Iterable

from django.db.models import QuerySet

from canon.url_causes import UrlCause
from canon.urls import url_key
from catalog.db.chunks import chunks, id_chunks
from catalog.models import Keyword, Topic
from crawler.frontier.ranking import PINNED
from crawler.frontier.states import move
from crawler.models import Url


def seeds_of(topic: Topic) -> QuerySet[Url]:
    return Url.objects.filter(topic=topic, is_seed__in=[True]).order_by("pk")  # a bare True skips SQLite's index


def add_seeds(topic: Topic, addresses: Iterable[str]) -> int:
    """Make canonical addresses seeds, and say how many were not seeds already."""
    added = 0
    for chunk in chunks(addresses):
        offer(topic, chunk, "It is a seed.", cause=UrlCause.SEED)
        added += urls_at(topic, chunk).filter(is_seed=False).update(is_seed=True)
    return added


def remove_seeds(topic: Topic, seeds: QuerySet[Url]) -> None:
    """What has been fetched stays. A seed that has not been is fetched only if a link leads to it."""
    unfetched = seeds.filter(state__in=[Url.State.WAITING, Url.State.LATER], referrer=None)
    move(topic, unfetched, Url.State.SKIPPED, "It is no longer a seed.", cause=UrlCause.SEED_REMOVED, priority=0)
    seeds.update(is_seed=False)


def offer(
    topic: Topic, addresses: Iterable[str], reason: str, priority: float = PINNED, cause: UrlCause = UrlCause.ADDED
) -> None:
    """Put canonical addresses in the frontier, at the front by default. Those already fetched are left as they are."""
    # Imported here, so that the admin can load this module without loading the models' libraries.
    from crawler.frontier.enqueue import DiscoveredLink
    from crawler.pipeline.context import TopicContext
    from crawler.pipeline.enqueue_links import add_in_chunks

    links = [DiscoveredLink(address, priority=priority, reason=reason, cause=cause) for address in addresses]
    add_in_chunks(TopicContext(topic), links)


def refetch(urls: QuerySet[Url]) -> int:
    """Put URLs at the front of the frontier, whatever became of them before. URL rules and robots.txt still apply."""
    topics = Topic.objects.filter(pk__in=set(urls.order_by().values_list("topic", flat=True).distinct()))
    idle = urls.exclude(state=Url.State.FETCHING)
    reason = "It is to be fetched again."
    afresh = {"priority": PINNED, "attempts": 0, "expiries": 0, "hops": 0}
    return sum(
        move(topic, idle.filter(topic=topic), Url.State.WAITING, reason, cause=UrlCause.REFETCH, **afresh)
        for topic in topics
    )


def refetch_kept_out_by(topic: Topic, keywords: Iterable[Keyword]) -> int:
    """Fetch again the near misses that any of these exclusion keywords kept out, and say how many there were."""
    keys = {Keyword.key_of(keyword.text) for keyword in keywords}
    count = 0
    for ids in id_chunks(topic.urls.filter(state=Url.State.NEAR_MISS, cause=UrlCause.EXCLUSION_KEYWORD)):
        misses = Url.objects.filter(pk__in=ids).values_list("pk", "exclusion_keywords")
        freed = [pk for pk, texts in misses if not keys.isdisjoint(map(Keyword.key_of, texts.split("\n")))]
        count += refetch(Url.objects.filter(pk__in=freed))
    return count


def urls_at(topic: Topic, addresses: Iterable[str]) -> QuerySet[Url]:
    return Url.objects.filter(topic=topic, key__in=[url_key(address) for address in addresses])
