"""Changes the sites to which a topic keeps, and moves its unfetched URLs to the right side of the fence."""

from collections.abc import Iterable

from canon.url_causes import UrlCause
from catalog.db.chunks import chunks, id_chunks
from catalog.models import Topic
from crawler.frontier.fence import OUTSIDE, Fence
from crawler.frontier.locking import locked
from crawler.frontier.states import UNFETCHED, move
from crawler.models import ChosenSite, Url
from crawler.models.chosen_site import MAX_CHOSEN_SITES

RELEASED = "The chosen sites have changed, and now allow it."
SCRIPTS_RELEASED = "The chosen sites have changed, and may now allow its scripts."


def choose_sites(topic: Topic, patterns: Iterable[str], takes_documents: bool, who: str = "") -> None:
    """Replace the chosen sites with these tidy patterns. Raises ValueError, and then changes nothing.

    Workers obey within a second. Call `sort_frontier` next, so that the URLs' states agree.
    """
    wanted = dict.fromkeys(patterns)
    if len(wanted) > MAX_CHOSEN_SITES:
        raise ValueError(f"That makes {len(wanted):,} sites, and a topic can keep to {MAX_CHOSEN_SITES:,}.")
    # In one transaction, since a topic that had no sites for a moment would be free to go anywhere.
    with locked(topic) as crawl:
        stored = dict(topic.chosen_sites.values_list("pattern", "pk"))
        for ids in chunks(pk for pattern, pk in stored.items() if pattern not in wanted):
            ChosenSite.objects.filter(pk__in=ids).delete()
        new = [ChosenSite(topic=topic, pattern=pattern, added_by=who) for pattern in wanted if pattern not in stored]
        ChosenSite.objects.bulk_create(new, batch_size=500)
        crawl.takes_linked_documents = takes_documents
        crawl.save(update_fields=["takes_linked_documents"])
    topic.revise()


def sort_frontier(topic: Topic) -> tuple[int, int]:
    """Says how many URLs were held back, and how many released."""
    fence = Fence.of(topic)
    held = released = 0
    for state in UNFETCHED if fence.patterns else ():
        for ids in id_chunks(topic.urls.filter(state=state)):
            if outside := set(ids) - _admitted(fence, ids):
                urls = Url.objects.filter(pk__in=outside, state__in=UNFETCHED)
                held += move(topic, urls, Url.State.OUTSIDE, OUTSIDE, cause=UrlCause.OUTSIDE)
    for ids in id_chunks(topic.urls.filter(state=Url.State.OUTSIDE)):
        if inside := _admitted(fence, ids):
            urls = Url.objects.filter(pk__in=inside, state=Url.State.OUTSIDE)
            released += move(topic, urls, Url.State.WAITING, RELEASED, cause=UrlCause.QUEUED)
    emptied = topic.urls.filter(state=Url.State.UNREADABLE, cause=UrlCause.SCRIPT_OUTSIDE)
    move(topic, emptied, Url.State.WAITING, SCRIPTS_RELEASED, cause=UrlCause.REFETCH)
    topic.sources.exclude(trouble="").filter(lease=0).update(due_at=0)  # the fence may have been their trouble
    return held, released


def _admitted(fence: Fence, ids: list[int]) -> set[int]:
    rows = Url.objects.filter(pk__in=ids).values_list("pk", "address", "referrer__address")
    return {pk for pk, address, referrer in rows if fence.admits(address, referrer)}
