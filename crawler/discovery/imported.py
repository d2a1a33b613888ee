"""Imported resources serve as seeds. An import fetches nothing, so the crawler comes for their addresses."""

from django.db.models import F

from catalog.models import Resource, Topic
from crawler.learning.feedback import follow_decisions
from crawler.models import Url
from crawler.pipeline.seeds import refetch

# Read before it was a resource, so its text was not kept.
DISCARDED = (Url.State.OFF_TOPIC, Url.State.NEAR_MISS, Url.State.HUB)


def follow_imports(topic: Topic) -> None:
    """For a crawl that cannot wait for the clock. An import is a decision, and following it offers its addresses."""
    follow_decisions(topic)
    reread_discarded(topic)


def reread_discarded(topic: Topic) -> None:
    """Fetch again the pages that the crawler let go before someone imported them. What was rejected leads nowhere."""
    imported = topic.resources.filter(origin=Resource.Origin.IMPORTED).exclude(status=Resource.Status.REJECTED)
    refetch(Url.objects.filter(resource__in=imported, state__in=DISCARDED, fetched_at__lt=F("resource__found_at")))
