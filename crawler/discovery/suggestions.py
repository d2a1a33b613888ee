"""Takes a visitor's suggestion, within limits that hold across all web servers."""

from contextlib import suppress
from datetime import timedelta
from ipaddress import IPv6Address, ip_address

from django.db import transaction
from django.utils import timezone

from canon.url_causes import UrlCause
from canon.urls import site_of, text_key, url_key
from catalog.models import Address, Resource, Topic
from crawler.frontier.locking import locked
from crawler.models import Suggestion, Url
from crawler.pipeline import seeds

MAX_HOURLY_FROM_CLIENT = 5
MAX_DAILY_FOR_TOPIC = 200
REASON = "A visitor suggested it."
MAX_NOTES = 10  # from visitors, on one resource


class TooMany(Exception):
    """The message is for the visitor."""


def suggest(topic: Topic, address: str, note: str, client: str) -> None:
    """Queue a canonical address for review, and for the crawler to read. A verdict or a URL rule still stands."""
    _count(topic, client)
    known = Address.objects.filter(topic=topic, key=url_key(address))
    if found := known.select_related("resource").first():
        _suggest_again(found.resource.merged_into_id or found.resource_id, note)
        return
    with locked(topic):
        seeds.offer(topic, [address], REASON, cause=UrlCause.SUGGESTED)
        urls = seeds.urls_at(topic, [address]).filter(resource=None).exclude(state=Url.State.EXCLUDED)
        if known.exists() or not urls.exists():
            return
        resource = Resource.objects.create(
            topic=topic,
            url=address,
            site=site_of(address),
            origin=Resource.Origin.SUGGESTED,
            health=Resource.Health.UNCHECKED,
            reason=REASON,
            visitor_notes=[note] if note else [],
            keep_in_queue=True,
        )
        Address.objects.create(topic=topic, resource=resource, url=address, key=url_key(address))
        urls.update(resource=resource)
    # The crawler may have read it before, and kept nothing of it.
    seeds.refetch(seeds.urls_at(topic, [address]).exclude(state=Url.State.WAITING))


@transaction.atomic
def _suggest_again(resource_id: int, note: str) -> None:
    """Pass on the note, and bring back what a machine had set aside."""
    undecided = Resource.objects.filter(pk=resource_id, status=Resource.Status.PENDING)
    if not (resource := undecided.select_for_update().first()):
        return
    if note and note not in resource.visitor_notes and len(resource.visitor_notes) < MAX_NOTES:
        undecided.update(visitor_notes=[*resource.visitor_notes, note])
    if resource.aside and resource.aside != Resource.Aside.RULE:
        undecided.update(aside="", keep_in_queue=True, reason=f"{REASON} It had been set aside: {resource.reason}")


def _count(topic: Topic, client: str) -> None:
    now, key = timezone.now(), text_key(f"{topic.created_at.timestamp()} {_network(client)}")
    with locked(topic):
        recent = Suggestion.objects.filter(topic=topic)
        recent.filter(at__lt=now - timedelta(days=1)).delete()
        if recent.filter(client=key, at__gt=now - timedelta(hours=1)).count() >= MAX_HOURLY_FROM_CLIENT:
            raise TooMany(f"You can suggest {MAX_HOURLY_FROM_CLIENT} links an hour. Please send this one later.")
        if recent.count() >= MAX_DAILY_FOR_TOPIC:
            raise TooMany("The moderators have all the suggestions that they can take today. Please try tomorrow.")
        Suggestion.objects.create(topic=topic, client=key, at=now)


def _network(client: str) -> str:
    """One household has a whole /64 of IPv6 addresses."""
    with suppress(ValueError):
        if isinstance(address := ip_address(client), IPv6Address):
            return str(address.ipv4_mapped or address.packed[:8].hex())
    return client
