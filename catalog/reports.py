"""What a topic's catalogue gained in a period, by category, type and keyword."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import NamedTuple

from django.db.models import Count, QuerySet
from django.utils import timezone

from catalog.models import FoundKeyword, Resource, Topic

TOP_KEYWORDS = 30
HEADER = ("table", "name", "resources", "percent")
NONE = "(none)"
EARLIEST, LATEST = date(1970, 1, 2), date(9998, 12, 31)  # what every database can hold, in any time zone


class ReportLine(NamedTuple):
    name: str
    resources: int
    percent: float  # of the report's resources


@dataclass(frozen=True, slots=True)
class Report:
    total: int
    tables: dict[str, list[ReportLine]]

    def rows(self) -> Iterator[tuple[str, str, int, float]]:
        """Under HEADER."""
        yield "Total", "All resources", self.total, 100.0
        yield from ((title, *line) for title, lines in self.tables.items() for line in lines)


def report(topic: Topic, first: date | None = None, last: date | None = None, *, with_queue: bool = False) -> Report:
    """Of the resources approved from the first day to the last, and if asked those found then that await review."""
    resources = _within(topic.resources.public(), "decided_at", first, last)
    if with_queue:
        resources |= _within(topic.resources.queued(), "found_at", first, last)
    total, categories = resources.count(), dict(topic.categories.values_list("pk", "name"))

    def lines(counts: Iterable[tuple[str, int]]) -> list[ReportLine]:
        ranked = sorted(counts, key=lambda pair: (pair[0] == NONE, -pair[1], pair[0].casefold()))
        return [ReportLine(name, count, round(100 * count / (total or 1), 1)) for name, count in ranked]

    def by_category(field: str) -> list[ReportLine]:
        counts = dict.fromkeys(categories, 0) | dict(resources.values_list(field).annotate(Count("pk")))
        return lines((categories.get(pk, NONE), count) for pk, count in counts.items())

    types = resources.values_list("type").annotate(Count("pk"))
    keywords = FoundKeyword.objects.filter(resource__in=resources).values_list("keyword").order_by()
    return Report(
        total,
        {
            "Primary category": by_category("primary_category"),
            "Secondary category": by_category("secondary_category"),
            "Type": lines((name.capitalize() or NONE, count) for name, count in types),
            "Keyword": lines(keywords.annotate(Count("resource", distinct=True)))[:TOP_KEYWORDS],
        },
    )


def _within(resources: QuerySet[Resource], field: str, first: date | None, last: date | None) -> QuerySet[Resource]:
    for day, moment, lookup in ((first, time.min, "gte"), (last, time.max, "lte")):
        if day:
            edge = datetime.combine(min(max(day, EARLIEST), LATEST), moment, timezone.get_current_timezone())
            resources = resources.filter(**{f"{field}__{lookup}": edge})
    return resources
