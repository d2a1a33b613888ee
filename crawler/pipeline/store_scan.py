"""Stores what OCR made of a page that a crawl has already fetched and counted."""

from django.db.models import F
from django.utils import timezone

from crawler.frontier.locking import locked
from crawler.models import Site, Tally, Url
from crawler.pipeline.context import TopicContext
from crawler.pipeline.results import ClaimResult
from crawler.pipeline.store import Batch


def store_scan(loaded: TopicContext, outcome: ClaimResult) -> None:
    """As with any page, nothing is written unless the URL still has the claim's lease."""
    with locked(loaded.topic) as crawl:
        ScanBatch(loaded, crawl, [outcome]).write()


class ScanBatch(Batch):
    def _note_site(self, outcome: ClaimResult, site: Site) -> None:
        """The site was credited with the page at its first fetch."""

    def _count(self) -> None:
        """The page stays in the tally of the day when it was first fetched, under its new state."""
        for outcome, url in self._held:
            day = timezone.localdate(outcome.claim.url.fetched_at)
            unread = Tally.objects.filter(topic=self._topic, day=day, state=Url.State.UNREADABLE, count__gt=0)
            if unread.update(count=F("count") - 1):
                tally, _ = Tally.objects.get_or_create(topic=self._topic, day=day, state=url.state)
                Tally.objects.filter(pk=tally.pk).update(count=F("count") + 1)
