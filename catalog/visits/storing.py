"""Adds to the stored counts, and keeps them within bounds."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from django.db import transaction
from django.utils import timezone

from catalog.db.bulk import update_models
from catalog.db.chunks import chunks, id_chunks
from catalog.models import VisitCount

MAX_ROWS = 5000  # for each topic, month and action. The least counted make room, oldest first.


@dataclass(slots=True)
class Increment:
    query: str = ""
    times: int = 0


def this_month() -> date:
    return timezone.localdate().replace(day=1)


def add_counts(topic_id: int, month: date, action: str, increments: Mapping[int, Increment]) -> None:
    """A query is only a hash until it is repeated. Several processes may add at once."""
    scope = {"topic_id": topic_id, "month": month, "action": action}
    stored = VisitCount.objects.filter(**scope)
    for keys in chunks(sorted(increments)):
        VisitCount.objects.bulk_create((VisitCount(key=key, **scope) for key in keys), ignore_conflicts=True)
        with transaction.atomic():
            rows = list(stored.filter(key__in=keys).order_by("key").select_for_update())
            for row in rows:
                row.count += increments[row.key].times
                if row.count >= VisitCount.MIN_REPEATS:
                    row.query = row.query or increments[row.key].query
            update_models(rows, ["count", "query"])
    surplus = stored.exclude(key=VisitCount.TOTAL).order_by("-count", "-pk").values_list("pk", flat=True)[MAX_ROWS:]
    for ids in chunks(list(surplus)):
        VisitCount.objects.filter(pk__in=ids).delete()


def forget_single_queries() -> None:
    """Delete the hashes of the queries that were made only once in a month that has ended."""
    ended = VisitCount.objects.filter(month__lt=this_month(), action__in=VisitCount.SEARCHES)
    for ids in id_chunks(ended.filter(query="").exclude(key=VisitCount.TOTAL)):
        VisitCount.objects.filter(pk__in=ids).delete()
