"""Adding to a collection and ordering it, and what visitors see of it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from django.db import transaction

from catalog.db.chunks import chunks
from catalog.models import Collection, CollectionItem, Resource
from catalog.moderation.keepers import keeper_ids


class PublicItem(NamedTuple):
    resource_id: int  # the keeper's, if the item's own resource was merged
    note: str


def public_items(collections: Iterable[Collection]) -> dict[int, list[PublicItem]]:
    """By the collection's id, in order. Items that were merged into one resource are listed once, with all notes."""
    notes: dict[int, dict[int, list[str]]] = {collection.pk: {} for collection in collections}
    items = list(CollectionItem.objects.filter(collection__in=notes).values_list("collection", "resource", "note"))
    keepers = keeper_ids(resource for _, resource, _ in items)
    approved = Resource.objects.public().values_list("pk", flat=True)
    public = {pk for some in chunks(set(keepers.values())) for pk in approved.filter(pk__in=some)}
    for collection, resource, note in items:
        if keepers[resource] in public:
            notes[collection].setdefault(keepers[resource], []).append(note)
    return {
        collection: [PublicItem(pk, "\n\n".join(dict.fromkeys(filter(None, some)))) for pk, some in listed.items()]
        for collection, listed in notes.items()
    }


def with_sizes(collections: Iterable[Collection]) -> list[tuple[Collection, int]]:
    """Each with the number of its resources that visitors see."""
    listed = list(collections)
    items = public_items(listed)
    return [(collection, len(items[collection.pk])) for collection in listed]


def held_ids(collection: Collection) -> set[int]:
    return set(keeper_ids(collection.items.values_list("resource", flat=True)).values())


@transaction.atomic
def add_resources(collection: Collection, resources: Sequence[Resource], note: str = "") -> int:
    """Put at the end those that it lacks, and say how many. Raises ValueError if they do not fit, and adds none."""
    items, held = _locked_items(collection), held_ids(collection)
    keepers = keeper_ids(resource.pk for resource in resources if resource.topic_id == collection.topic_id)
    new = [pk for pk in dict.fromkeys(keepers.values()) if pk not in held]
    if len(items) + len(new) > Collection.MAX_ITEMS:
        raise ValueError(f"A collection holds at most {Collection.MAX_ITEMS} resources. Nothing was added.")
    start = items[-1].position + 1 if items else 1
    CollectionItem.objects.bulk_create(
        CollectionItem(collection=collection, resource_id=pk, position=position, note=note)
        for position, pk in enumerate(new, start)
    )
    return len(new)


@transaction.atomic
def move_items(collection: Collection, positions: Mapping[int, int]) -> None:
    """Put each item, named by its id, at a position counted from 1. The others keep their order."""
    items = _locked_items(collection)
    order = [item for item in items if item.pk not in positions]
    for item in sorted((item for item in items if item.pk in positions), key=lambda item: positions[item.pk]):
        order.insert(max(positions[item.pk] - 1, 0), item)
    for position, item in enumerate(order, 1):
        item.position = position
    CollectionItem.objects.bulk_update(order, ["position"])


def _locked_items(collection: Collection) -> list[CollectionItem]:
    Collection.objects.select_for_update().filter(pk=collection.pk).exists()
    return list(collection.items.all())
