"""Hands out items that have come due, each to one worker.

Taking an item puts its due time off, so it comes back if its worker dies. Store a result only through `release` or
`unchanged`, which refuse a worker that has lost the item.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.db.models import F, QuerySet

from crawler.frontier.hosts import new_lease
from crawler.models.leased import LeasedItem

LEASE_SECONDS = 60
BATCH_LEASE_SECONDS = 15 * 60
MAX_CLAIMS = 5  # an item that so many workers have died with is the likely cause
GIVEN_UP = f"A worker died {MAX_CLAIMS} times while it looked at this."

Item = TypeVar("Item", bound=LeasedItem)


def due(items: QuerySet[Item]) -> QuerySet[Item]:
    """The longest overdue come first."""
    return items.filter(due_at__lte=time.time()).order_by("due_at", "pk")


def claim(item: LeasedItem, seconds: float = LEASE_SECONDS) -> bool:
    """Take one item and count an attempt at it. False if another worker was first."""
    until, lease = time.time() + seconds, new_lease()
    if not unchanged(item).update(due_at=until, lease=lease, claims=F("claims") + 1):
        return False
    item.due_at, item.lease, item.claims = until, lease, item.claims + 1
    return True


def take_due(items: QuerySet[Item], most: int, seconds: float = BATCH_LEASE_SECONDS) -> list[Item]:
    """Take a batch, and then work on each item inside `attempt`. Those left undone come due again behind the rest."""
    now, lease = time.time(), new_lease()
    ids = list(due(items).values_list("pk", flat=True)[:most])
    items.model._default_manager.filter(pk__in=ids, due_at__lte=now).update(due_at=now + seconds, lease=lease)
    return list(items.filter(pk__in=ids, lease=lease))


@contextmanager
def attempt(item: LeasedItem) -> Iterator[None]:
    """If the worker dies in here, that counts against this item and not against its whole batch."""
    unchanged(item).update(claims=F("claims") + 1)
    item.claims += 1
    try:
        yield
    finally:
        unchanged(item).update(claims=0)
        item.claims = 0


def is_fatal(item: LeasedItem) -> bool:
    """Whether to give up on an item, once the present attempt has been counted."""
    return item.claims > MAX_CLAIMS


def unchanged(item: Item) -> QuerySet[Item]:
    """The item's row, unless another worker has taken it or it has been given a new due time."""
    return type(item)._default_manager.filter(pk=item.pk, due_at=item.due_at, lease=item.lease)


def release(item: LeasedItem, due_at: float | None, **fields: object) -> bool:
    """End the lease, and store the next due time and any other fields. False if the item was no longer ours."""
    return bool(unchanged(item).update(due_at=due_at, lease=0, claims=0, **fields))
