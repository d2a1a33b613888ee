"""Keeps "superseded by" free of loops. It holds an address, so it follows its resource through a merge."""

from django.core.exceptions import ValidationError

from canon.urls import typed_address, url_key
from catalog.models import Resource

MAX_EDITIONS = 100  # in one chain


def checked_successor(resource: Resource, typed: str) -> str:
    """The address to store. Raises BadUrl or ValidationError."""
    if not typed or typed == resource.superseded_by:
        return typed
    url = typed_address(typed)
    if not _resource_at(resource.topic_id, url):
        raise ValidationError("No resource of this topic has that address. Add the newer one first.")
    if leads_back(resource, url):
        raise ValidationError("That would make a loop: a resource cannot supersede itself, even by way of others.")
    return url


def leads_back(resource: Resource, url: str) -> bool:
    """Whether the successors, from this address on, come round to the resource or never end."""
    for _ in range(MAX_EDITIONS):
        if not url or not (found := _resource_at(resource.topic_id, url)):
            return False
        pk, url = found
        if pk == resource.pk:
            return True
    return True


def _resource_at(topic_id: int, url: str) -> tuple[int, str] | None:
    """Its id, and the address of its own successor."""
    owner = Resource.objects.filter(addresses__topic=topic_id, addresses__key=url_key(url))
    return owner.values_list("pk", "superseded_by").first()
