"""Harvests an OAI-PMH repository. Progress is saved after each reply, so any worker can go on from there."""

from collections.abc import Callable

from django.utils import timezone

from canon.urls import text_key
from crawler.discovery.sources import finds
from crawler.discovery.sources.dublin_core import document_of, landing_page
from crawler.discovery.sources.entries import ListedItem, add_items
from crawler.discovery.sources.session import SourceSession
from crawler.fetching import oai_pmh
from crawler.fetching.client import FetchError
from crawler.fetching.oai_pmh import MAX_REPLY_BYTES, OaiError, OaiRecord, OaiRequests, RecordBatch


def harvest(session: SourceSession, may_go_on: Callable[[], bool]) -> None:
    """Ask for what has changed since the last whole harvest began. Raises FetchError."""
    source, tokens, has_restarted = session.source, set[str](), False
    while True:
        try:
            batch = _next_batch(session)
        except OaiError as error:
            # Records come in no order, so the only safe way on from an expired token is the start of the same list.
            was_resumed = bool(source.resumption_token)
            session.save(resumption_token="")
            if error.code != "badResumptionToken" or has_restarted or not was_resumed:
                raise
            has_restarted, tokens = True, set()
            continue
        _take(session, batch.records)
        if not batch.resumption_token:
            session.save(resumption_token="", harvested_to=source.harvest_began)
            return
        if batch.resumption_token in tokens:
            session.save(resumption_token="")
            raise FetchError("The repository's list goes round in a circle.")
        tokens.add(batch.resumption_token)
        session.save(resumption_token=batch.resumption_token, claims=1)  # deaths count only while no progress is made
        if not may_go_on():
            return


def _next_batch(session: SourceSession) -> RecordBatch:
    source, requests = session.source, OaiRequests(session.source.list_url)
    if source.resumption_token:
        return oai_pmh.read_records(session.get(requests.more_records(source.resumption_token), MAX_REPLY_BYTES).body)
    has_seconds = bool(source.harvested_to) and oai_pmh.has_seconds(
        session.get(requests.identify(), MAX_REPLY_BYTES).body
    )
    asked_at = timezone.now()
    batch = oai_pmh.read_records(session.get(requests.records(source.harvested_to, has_seconds), MAX_REPLY_BYTES).body)
    session.save(harvest_began=batch.sent_at or asked_at, listed=0)
    return batch


def _take(session: SourceSession, records: tuple[OaiRecord, ...]) -> None:
    source, loaded = session.source, session.loaded
    items, wanted = [], []
    for record in records:
        if not record.is_deleted and (url := landing_page(record.values, source.list_url)):
            glance = loaded.judge.glance(document_of(record.values, url))
            items.append(item := ListedItem(url, record.values, record.identifier, glance.relevance))
            if glance.passes or source.take_all:
                wanted.append(item.key)
    for entry in finds.entries_at(source, [item.key for item in items], is_deleted=True):
        finds.restore(entry)
    add_items(session, items)
    for entry in finds.entries_at(source, wanted):
        finds.queue_record(loaded, entry)
    deleted = [text_key(record.identifier) for record in records if record.is_deleted]
    for entry in finds.entries_at(source, deleted, is_deleted=False):
        finds.withdraw(entry)
