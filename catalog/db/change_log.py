"""Stamps each public change, so that every machine's search index can catch up from the database.

Ids and timestamps would miss a transaction that commits late. A stamp cannot: the counter stays locked until the
change that took it commits, so stamps become visible in order.
"""

from collections.abc import Collection

from django.db import transaction
from django.db.models import F

from catalog.db import oai_items
from catalog.db.prepared import PreparedQuery
from catalog.models import ChangeCounter, Resource, Tombstone
from catalog.models.changes import new_epoch

_counters = PreparedQuery(lambda pk: ChangeCounter.objects.filter(pk=pk))


def counter() -> ChangeCounter:
    return next(iter(_counters(1)), None) or ChangeCounter.objects.get_or_create(pk=1)[0]


def next_stamp() -> int:
    """Call this inside the transaction that makes the change, and late, since others wait for it."""
    while not ChangeCounter.objects.filter(pk=1).update(stamp=F("stamp") + 1):
        counter()
    return ChangeCounter.objects.values_list("stamp", flat=True).get(pk=1)


@transaction.atomic(savepoint=False)
def announce(resource_ids: Collection[int]) -> None:
    """Say that these resources, which are public or were until now, have changed."""
    if resource_ids:
        Resource.objects.filter(pk__in=resource_ids).update(stamp=next_stamp())
        oai_items.touch(resource_ids)


@transaction.atomic
def delete_resources(resource_ids: Collection[int]) -> None:
    Resource.objects.filter(pk__in=resource_ids).delete()
    stamp = next_stamp()
    Tombstone.objects.bulk_create(Tombstone(resource_id=pk, stamp=stamp) for pk in resource_ids)
    oai_items.touch(resource_ids)


def start_epoch() -> None:
    """Make every index rebuild itself."""
    ChangeCounter.objects.update_or_create(pk=1, defaults={"epoch": new_epoch()})
