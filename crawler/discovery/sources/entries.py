"""Hands what a source lists to the frontier, and remembers the entries that need more than a fetch."""

from collections.abc import Sequence
from typing import NamedTuple

from canon.url_causes import UrlCause
from canon.urls import text_key, url_key
from catalog.db.chunks import chunks
from crawler.discovery.imported import DISCARDED
from crawler.discovery.sources.session import SourceSession
from crawler.fetching.oai_pmh import DublinCore
from crawler.frontier.enqueue import DiscoveredLink
from crawler.frontier.locking import locked
from crawler.frontier.ranking import PINNED
from crawler.frontier.states import move
from crawler.judging.links.features import bare_clue
from crawler.models import SourceEntry, Url
from crawler.pipeline.enqueue_links import add_in_chunks
from crawler.pipeline.seeds import refetch, urls_at


class ListedItem(NamedTuple):
    url: str
    record: DublinCore
    identifier: str = ""  # in a repository
    relevance: float = 1  # a curator chose the source, so its links start as those of the best pages do

    @property
    def key(self) -> int:
        return text_key(self.identifier) if self.identifier else url_key(self.url)


def add_items(session: SourceSession, items: Sequence[ListedItem]) -> None:
    """Adding an item again does no harm. Counts them on the source."""
    source, topic = session.source, session.loaded.topic
    referrer_id = _own_url_id(session)
    for chunk in chunks(items):
        urls = urls_at(topic, [item.url for item in chunk])
        known = urls.count()
        add_in_chunks(session.loaded, [_link(session, item, referrer_id) for item in chunk])
        ids = dict(urls.values_list("key", "pk"))
        _remember(session, {item.key: (item, ids[key]) for item in chunk if (key := url_key(item.url)) in ids})
        session.save(listed=source.listed + len(chunk), new=source.new + max(len(ids) - known, 0))


def _link(session: SourceSession, item: ListedItem, referrer_id: int) -> DiscoveredLink:
    title = next(iter(item.record.get("title", [])), "")
    reason = f"The source {session.source} lists it."
    link = DiscoveredLink(item.url, title, referrer_id=referrer_id, reason=reason, cause=UrlCause.SOURCE)
    if session.source.take_all:
        return link._replace(priority=PINNED)
    return link._replace(clue=bare_clue(item.url, title, item.relevance, session.loaded.judge.matcher), is_repeat=True)


def _remember(session: SourceSession, items: dict[int, tuple[ListedItem, int]]) -> None:
    """A repository lists a record again when it has changed, so its entry starts afresh."""
    source = session.source
    with locked(source.topic):
        session.save()
        source.entries.filter(key__in=[key for key, (item, _) in items.items() if item.identifier]).delete()
        known = set(source.entries.filter(key__in=items).values_list("key", flat=True))
        entries = SourceEntry.objects.bulk_create(
            SourceEntry(source=source, key=key, url_id=url_id, record=item.record)
            for key, (item, url_id) in items.items()
            if key not in known and (item.identifier or source.take_all)
        )
        if source.take_all:
            refetch(Url.objects.filter(pk__in=[entry.url_id for entry in entries], state__in=DISCARDED, resource=None))


def _own_url_id(session: SourceSession) -> int:
    """The list has a URL of its own, as the page that led to its items. The crawl need not fetch that."""
    topic, address = session.loaded.topic, session.source.list_url
    own = urls_at(topic, [address])
    with locked(topic):
        if not own.exists():
            add_in_chunks(session.loaded, [DiscoveredLink(address)])
            move(topic, own, Url.State.HUB, "It is watched as a source.", cause=UrlCause.LISTING)
        return own.get().pk
