"""Hands out errands that have come due, each to one worker."""

import time
from typing import TypeVar

from django.db.models import F, QuerySet

from crawler.models.cameras import Errand

LEASE_SECONDS = 60
MAX_CLAIMS = 5  # an errand that so many workers have died with is the likely cause

E = TypeVar("E", bound=Errand)


def due(errands: QuerySet[E]) -> QuerySet[E]:
    return errands.filter(due_at__lte=time.time()).order_by("due_at", "pk")


def claim(errand: Errand) -> bool:
    """False if another worker was first."""
    until = time.time() + LEASE_SECONDS
    if not unchanged(errand).update(due_at=until, claims=F("claims") + 1):
        return False
    errand.due_at, errand.claims = until, errand.claims + 1
    return True


def unchanged(errand: E) -> QuerySet[E]:
    """The errand's row, unless it has since been claimed by another or come due again."""
    return type(errand)._default_manager.filter(pk=errand.pk, due_at=errand.due_at)


def is_fatal(errand: Errand) -> bool:
    return errand.claims > MAX_CLAIMS
