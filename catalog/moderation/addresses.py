"""Which resource an address belongs to. catalog.moderation.decisions calls these, with the resources locked."""

from collections.abc import Collection

from django.core.exceptions import ValidationError

from canon.urls import url_key
from catalog.models import Address, Resource


def check_free(resource: Resource, url: str) -> None:
    """Raises ValidationError if another resource of the topic has the address."""
    held = Address.objects.filter(topic=resource.topic_id, key=url_key(url)).first()
    if held and held.resource_id != resource.pk:
        raise ValidationError({"url": f"This address belongs to another resource, “{held.resource}”."})


def add_address(resource: Resource, url: str) -> bool:
    """Whether the address is new."""
    defaults = {"resource": resource, "url": url}
    _, is_new = Address.objects.get_or_create(topic_id=resource.topic_id, key=url_key(url), defaults=defaults)
    check_free(resource, url)
    return is_new


def hand_over(copy: Resource, keeper: Resource) -> list[str]:
    """Give the keeper the copy's addresses, and say which they were. What was merged into the copy goes with them."""
    urls = list(copy.addresses.values_list("url", flat=True))
    copy.addresses.update(resource=keeper)
    copy.copies.update(merged_into=keeper)
    return urls


def take_back(copy: Resource, keeper: Resource, urls: Collection[str]) -> list[str]:
    """Reverse `hand_over`, as far as the keeper still has the addresses, and say which came back."""
    keys = {url_key(url) for url in urls} - {url_key(keeper.url)}
    returning = keeper.addresses.filter(key__in=keys)
    returned = list(returning.values_list("url", flat=True))
    returning.update(resource=copy)
    followers = [other.pk for other in keeper.copies.exclude(pk=copy.pk) if url_key(other.url) in keys]
    Resource.objects.filter(pk__in=followers).update(merged_into=copy)
    return returned
