"""The figures and charts of the statistics page, which draws them as SVG."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import TYPE_CHECKING

from django.utils import timezone

from catalog.charts import Chart, ranking, timeline
from catalog.models import Resource

if TYPE_CHECKING:
    from catalog.search.results import Results
    from catalog.search.snapshot import Snapshot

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
    """All from the index, since the database would read every resource."""
    from catalog.search.index import current_index
    from catalog.search.matching import all_of, term

    index = current_index(everything.topic)
    totals = {
        "resources": everything.resource_count,
        "sites": index.count_values("site", all_of([])),
        "recent": index.count_added(timezone.now() - timedelta(days=RECENT_DAYS)),
        "dead": index.count(term("health", Resource.Health.DEAD.value)),
    }
    years = {int(choice.value): choice.count for choice in everything.facets["year"]}
    timelines = {"By year of publication": _by_year(years), "Added each month": _by_month(index)}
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


def _by_month(index: "Snapshot") -> dict[str, int]:
    now = timezone.now()
    this_month = 12 * now.year + now.month - 1
    numbers = range(this_month - CHARTED_MONTHS + 1, this_month + 2)
    starts = (datetime(number // 12, number % 12 + 1, 1, tzinfo=UTC) for number in numbers)
    return {f"{start:%b %Y}": index.count_added(start, end) for start, end in pairwise(starts)}
