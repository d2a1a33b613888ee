"""The counts as a curator reads them."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from django.db.models import QuerySet

from catalog.db.chunks import chunks
from catalog.models import Resource, Topic, VisitCount
from catalog.moderation.keepers import keeper_ids

HEADER = ("month", "table", "name", "address", "times")


class ResourceCount(NamedTuple):
    resource: Resource
    times: int


def monthly_totals(topic: Topic) -> dict[date, dict[str, int]]:
    """By month, latest first, and then by action."""
    totals: dict[date, dict[str, int]] = {}
    for row in topic.visit_counts.filter(key=VisitCount.TOTAL).order_by("-month"):
        totals.setdefault(row.month, dict.fromkeys(VisitCount.Action.values, 0))[row.action] = row.count
    return totals


def top_queries(topic: Topic, month: date, action: str) -> QuerySet[VisitCount]:
    """Only those that were repeated have their words stored."""
    return topic.visit_counts.filter(month=month, action=action).exclude(query="").order_by("-count", "query")


def top_resources(topic: Topic, month: date, action: str, limit: int | None = None) -> list[ResourceCount]:
    """A merged resource counts towards the one that was kept, and a deleted one is left out."""
    rows = topic.visit_counts.filter(month=month, action=action).exclude(key=VisitCount.TOTAL).order_by("key")
    counts, times = dict(rows.values_list("key", "count")), Counter[int]()
    for pk, keeper in keeper_ids(counts).items():
        times[keeper] += counts[pk]
    ranked: list[ResourceCount] = []
    for some in chunks(times.most_common(limit)):
        resources = topic.resources.only("topic", "title", "url", "status").in_bulk([pk for pk, _ in some])
        ranked += [ResourceCount(resources[pk], count) for pk, count in some if pk in resources]
    return ranked


def csv_rows(topic: Topic) -> Iterator[tuple[str, str, str, str, int]]:
    """Every month's, under HEADER."""
    for month, totals in monthly_totals(topic).items():
        when = f"{month:%Y-%m}"
        yield from ((when, "Total", str(action.label), "", totals[action]) for action in VisitCount.Action)
        for action in VisitCount.Action:
            if action in VisitCount.SEARCHES:
                lines = [(row.query, "", row.count) for row in top_queries(topic, month, action)]
            else:
                lines = [(str(found), found.url, times) for found, times in top_resources(topic, month, action)]
            yield from ((when, str(action.label), *line) for line in lines)
