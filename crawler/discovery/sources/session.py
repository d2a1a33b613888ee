"""One worker's hold on one source: its polite requests, and the progress that it saves."""

import time

from django.conf import settings

from catalog.models import Topic
from crawler.fetching.client import FetchError, Response
from crawler.fetching.oai_pmh import is_oai_reply
from crawler.fetching.transport import Transport
from crawler.frontier import leased_queue
from crawler.frontier.polite_fetch import pause_after, visit
from crawler.models import WatchedSource
from crawler.pipeline.context import TopicContext
from crawler.pipeline.download import is_readable

PATIENCE_SECONDS = 30  # for the host's turn
MAX_TRIES = 4  # of a request that is answered with a short Retry-After


class LeaseLost(Exception):
    """Another worker has the source now, or a person has changed or removed it."""


class AskedToWait(FetchError):
    def __init__(self, seconds: float) -> None:
        super().__init__("The site asked us to come back later, and we will.", transient=True)
        self.seconds = seconds


class SourceSession:
    def __init__(self, source: WatchedSource, fetcher: Transport) -> None:
        self.source = source
        self.loaded = TopicContext(source.topic)
        self._fetcher = fetcher

    def get(self, url: str, max_bytes: int | None = None) -> Response:
        """A successful reply, or one in OAI-PMH, whose errors some servers send with any status. Raises FetchError."""
        for _ in range(MAX_TRIES):
            self._refresh()
            reply = visit(
                url,
                self._fetcher,
                exclusions=self.loaded.exclusions,
                max_bytes=max_bytes,
                want=is_readable,
                patience_seconds=PATIENCE_SECONDS,
            ).reply
            if not 0 < (pause := pause_after(reply)) < PATIENCE_SECONDS:
                break
        if pause:
            raise AskedToWait(pause)
        if not (200 <= reply.status < 300 or is_oai_reply(reply.body)):
            is_passing = reply.status >= 500 or reply.status == 429
            raise FetchError(f"The server answered {reply.status}.", transient=is_passing)
        return reply

    def save(self, **fields: object) -> None:
        """Store fields of the source, and renew the lease. Raises LeaseLost."""
        fields["due_at"] = time.time() + settings.KB_LEASE_SECONDS
        if not leased_queue.unchanged(self.source).update(**fields):
            raise LeaseLost
        for name, value in fields.items():
            setattr(self.source, name, value)

    def _refresh(self) -> None:
        """A check can be long, and the topic's rules or chosen sites may change during it."""
        self.save()
        topic = Topic.objects.get(pk=self.source.topic_id)
        if topic.revision != self.loaded.topic.revision:
            self.loaded = TopicContext(topic)
