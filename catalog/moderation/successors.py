"""Keeps "superseded by" free of loops. It holds an address, so it follows its resource through a merge."""

import re
from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError

from canon.urls import typed_address, url_key
from catalog.models import Resource, Topic

MAX_EDITIONS = 100  # in one chain


def checked_successor(resource: Resource, typed: str) -> str:
    """The address to store, given that or its page's in the catalogue. Raises BadUrl or ValidationError."""
    if not typed or typed == resource.superseded_by:
        return typed
    url = typed_address(typed)
    if not resource_at(resource.topic_id, url):
        url = _address_behind(url, resource.topic)
    if leads_back(resource, url):
        raise ValidationError("That would make a loop: a resource cannot supersede itself, even by way of others.")
    return url


def leads_back(resource: Resource, url: str) -> bool:
    """Whether the successors, from this address on, come round to the resource or never end."""
    for _ in range(MAX_EDITIONS):
        if not url or not (found := resource_at(resource.topic_id, url)):
            return False
        if found == resource:
            return True
        url = found.superseded_by
    return True


def closes_a_loop(resource: Resource, after: Mapping[str, Any]) -> bool:
    """Ask once these columns are written. An undo, a merge and a new address can each close one."""
    if not any(after.get(column) for column in ("superseded_by", "url", "merged_into_id")):
        return False
    changed = Resource.objects.only("topic", "superseded_by").get(pk=after.get("merged_into_id") or resource.pk)
    return leads_back(changed, changed.superseded_by)


def resource_at(topic_id: int, url: str) -> Resource | None:
    owner = Resource.objects.filter(addresses__topic=topic_id, addresses__key=url_key(url))
    return owner.only("url", "superseded_by").first()


def _address_behind(page: str, topic: Topic) -> str:
    found = re.search(rf"/topics/{topic.slug}/resources/([0-9]{{1,18}})/?$", page)
    if not (found and (newer := topic.resources.filter(pk=found[1]).first())):
        raise ValidationError("No resource of this topic has that address. Add the newer one first.")
    return newer.url
