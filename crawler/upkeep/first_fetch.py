"""Gives a link that was never checked the health that the crawler saw when it fetched it."""

from django.db import transaction
from django.db.models import F, Q

from canon.url_causes import UrlCause
from catalog.db.change_log import announce
from catalog.db.chunks import id_chunks
from catalog.models import Resource
from crawler.models import LinkCheck, Url
from crawler.upkeep.link_probe import GONE_STATUSES

_WAS_READ = Q(state__in=[Url.State.KEPT, Url.State.COPY, Url.State.OFF_TOPIC, Url.State.NEAR_MISS, Url.State.HUB])
_WAS_GONE = Q(cause=UrlCause.HTTP_STATUS, status_code__in=GONE_STATUSES)


def note_first_fetches() -> None:
    """One failure does not make a link dead. It counts as the first of those that link checks need."""
    unchecked = Url.objects.filter(resource__health=Resource.Health.UNCHECKED, address=F("resource__url"))
    seen = unchecked.filter(_WAS_GONE | (_WAS_READ & Q(fetched_at__gte=F("resource__found_at"))))
    for ids in id_chunks(seen, size=50):
        with transaction.atomic():
            urls = list(seen.filter(pk__in=ids))
            for url in urls:
                _note(url)
            public = Resource.objects.public().filter(pk__in=[url.resource_id for url in urls])
            announce(list(public.values_list("pk", flat=True)))


def _note(url: Url) -> None:
    resource = Resource.objects.filter(pk=url.resource_id or 0, health=Resource.Health.UNCHECKED)
    check = LinkCheck.objects.filter(resource=url.resource_id, address=url.address, checked_at=None)
    if url.cause == UrlCause.HTTP_STATUS:
        resource.update(health=Resource.Health.UNVERIFIABLE)
        check.update(checked_at=url.fetched_at, reason=url.reason, failures=1, failing_since=url.fetched_at)
    else:
        resource.update(health=Resource.Health.ALIVE)
        check.update(checked_at=url.fetched_at, reason="The crawler read it.", alive_at=url.fetched_at)
