"""The figures and charts of the statistics page, which draws them as SVG."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, timedelta
from typing import TYPE_CHECKING

from django.db.models import Count, Q
from django.db.models.functions import TruncMonth
from django.utils import timezone

from catalog.charts import Chart, ranking, timeline
from catalog.models import Resource
from catalog.models.resource import ResourceQuerySet

if TYPE_CHECKING:
    from catalog.search.results import Results

CHARTED_YEARS = 30
CHARTED_MONTHS = 12
RANKED_VALUES = 10
RECENT_DAYS = 30
RANKINGS = {
    "category": "Categories",
    "type": "Types of publication",
    "keyword": "Commonest keywords",
    "site": "Largest sources",
    "country": "Countries",
    "format": "Formats",
    "language": "Languages",
}


@dataclass(frozen=True, slots=True)
class Figures:
    totals: Mapping[str, int]
    timelines: list[Chart]
    rankings: list[Chart]


def figures(everything: "Results") -> Figures:
    public = Resource.objects.public().filter(topic=everything.topic)
    totals = public.aggregate(
        resources=Count("pk"),
        sites=Count("site", distinct=True),
        recent=Count("pk", filter=Q(decided_at__gte=timezone.now() - timedelta(days=RECENT_DAYS))),
        dead=Count("pk", filter=Q(health=Resource.Health.DEAD)),
    )
    years = {int(choice.value): choice.count for choice in everything.facets["year"]}
    timelines = {"By year of publication": _by_year(years), "Added each month": _by_month(public)}
    rankings = [
        ranking(title, [(choice.label, choice.count, choice.value) for choice in top], facet)
        for facet, title in RANKINGS.items()
        if (top := everything.facets[facet][:RANKED_VALUES])
    ]
    return Figures(totals, [timeline(title, n) for title, n in timelines.items() if any(n.values())], rankings)


def _by_year(counts: Mapping[int, int]) -> dict[str, int]:
    """Every year up to the latest, the oldest gathered into one."""
    if not counts:
        return {}
    first = max(min(counts), max(counts) - CHARTED_YEARS + 1)
    earlier = sum(count for year, count in counts.items() if year < first)
    years = {str(year): counts.get(year, 0) for year in range(first, max(counts) + 1)}
    return {"Earlier": earlier, **years} if earlier else years


def _by_month(public: ResourceQuerySet) -> dict[str, int]:
    # In UTC, since MySQL can convert to other zones only if their tables have been loaded.
    rows = public.values_list(TruncMonth("decided_at", tzinfo=UTC)).annotate(Count("pk"))
    counts = {month.date(): count for month, count in rows if month}
    now = timezone.now()
    this_month = 12 * now.year + now.month - 1
    months = (
        date(number // 12, number % 12 + 1, 1) for number in range(this_month - CHARTED_MONTHS + 1, this_month + 1)
    )
    return {f"{month:%b %Y}": counts.get(month, 0) for month in months}
