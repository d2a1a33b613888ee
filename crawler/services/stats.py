"""The dashboard's figures. Each counts what its list shows, from an index."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Lower
from django.utils import timezone

from canon.keywords import Role
from canon.url_causes import UrlCause
from catalog.charts import Chart, ranking, timeline
from catalog.models import FoundKeyword, Keyword, Resource, Topic
from crawler.models import Site, Url

CHARTED_DAYS = 30
MAX_COUNTED = 20_000
LISTED_SITES = 8
BARREN_PAGES = 20  # fetched without one find
LATELY = timedelta(days=7)
LATEST_ROWS = 200
SERVICE_CAUSES = (UrlCause.TIKA_UNAVAILABLE, UrlCause.TIKA_FAILED)
NEVER_FETCHED = (Url.State.EXCLUDED, Url.State.OUTSIDE, Url.State.FORBIDDEN, Url.State.SKIPPED)
FETCHED = tuple(state for state in Url.State if state not in (*NEVER_FETCHED, Url.State.WAITING, Url.State.FETCHING))
ANY_FETCHED = "fetched"  # stands for all of those in the address of a list


@dataclass(frozen=True, slots=True)
class Activity:
    """The fetches of the last CHARTED_DAYS. `dropped` counts URLs as they stand now, as their lists do."""

    pages: Chart
    finds: Chart
    dropped: Chart
    pages_today: int
    total_pages: int
    total_finds: int


@dataclass(frozen=True, slots=True)
class Trouble:
    sentence: str
    times: int
    last_at: datetime


@dataclass(frozen=True, slots=True)
class SiteCounts:
    """A site's URLs as they stand now. The site's own counters also count each repeated fetch."""

    site: Site
    pages: int
    finds: int
    waiting: int


def activity(topic: Topic) -> Activity:
    days = [timezone.localdate() - timedelta(days=back) for back in reversed(range(CHARTED_DAYS))]
    pages, finds = dict.fromkeys(days, 0), dict.fromkeys(days, 0)
    for tally in topic.tallies.filter(day__range=(days[0], days[-1])):
        pages[tally.day] += tally.count
        if tally.state == Url.State.KEPT:
            finds[tally.day] += tally.count
    timelines = (
        timeline(title, {f"{day.day} {day:%b}": count for day, count in counts.items()})
        for title, counts in (("Fetches a day", pages), ("Finds a day", finds))
    )
    return Activity(
        next(timelines),
        next(timelines),
        by_state(topic, "Fetched, but no find", [state for state in FETCHED if state != Url.State.KEPT]),
        pages[days[-1]],
        sum(pages.values()),
        sum(finds.values()),
    )


def never_fetched(topic: Topic) -> Chart:
    return by_state(topic, "Turned away", NEVER_FETCHED)


def by_state(topic: Topic, title: str, states: Iterable[str]) -> Chart:
    counts = Counter({state: count_urls(topic, state) for state in states})
    return ranking(title, [(Url.State(state).label, count, state) for state, count in (+counts).most_common()])


def count_urls(topic: Topic, state: str) -> int:
    return count_some(topic.urls.filter(state=state))


def count_some(urls: QuerySet[Url]) -> int:
    """Up to MAX_COUNTED, where the lists stop too."""
    return urls.order_by().values("pk")[:MAX_COUNTED].count()


def fetched_today(urls: QuerySet[Url]) -> QuerySet[Url]:
    return urls.filter(fetched_at__gte=timezone.make_aware(datetime.combine(timezone.localdate(), time.min)))


def site_counts(sites: list[Site]) -> list[SiteCounts]:
    """The frontier's index holds all that this reads."""
    rows = Url.objects.filter(site__in=sites).values_list("site", "state").annotate(Count("pk"))
    counts = Counter({(site, state): count for site, state, count in rows})
    return [
        SiteCounts(
            site,
            sum(counts[site.pk, state] for state in FETCHED),
            counts[site.pk, Url.State.KEPT],
            counts[site.pk, Url.State.WAITING],
        )
        for site in sites
    ]


def best_sites(topic: Topic) -> list[Site]:
    return list(topic.sites.filter(finds__gt=0).order_by("-finds", "-fetched", "-pk")[:LISTED_SITES])


def barren(sites: QuerySet[Site]) -> QuerySet[Site]:
    """Those that have cost pages, given nothing, and still have URLs waiting."""
    return sites.filter(finds=0, fetched__gte=BARREN_PAGES, rank__isnull=False)


def barren_sites(topic: Topic) -> list[Site]:
    return list(barren(topic.sites.all()).order_by("-fetched", "-pk")[:LISTED_SITES])


def waiting_on(sites: list[Site]) -> Counter[int]:
    """The waiting URLs of each site, by its id. The frontier's index holds all that this reads."""
    waiting = Url.objects.filter(site__in=sites, state=Url.State.WAITING)
    return Counter(dict(waiting.values_list("site").annotate(Count("pk"))))


def unmatched_keywords(topic: Topic) -> list[Keyword]:
    """Those that no resource holds, core ones first."""
    found = FoundKeyword.objects.filter(keyword=OuterRef("text")).order_by()
    # The topic is tested row by row, so that the database starts from the keyword and stops at its first resource.
    owner = Resource.objects.filter(pk=OuterRef("resource")).values("topic")
    first = found.alias(owner=Subquery(owner)).filter(owner=topic.pk).values("pk")[:1]
    keywords = topic.keywords.exclude(role=Role.EXCLUDE).alias(first=Subquery(first))
    return list(keywords.filter(first__isnull=True).order_by("role", Lower("text")))


def service_troubles(topic: Topic) -> list[Trouble]:
    """What the latest finds and unread files say about GROBID and Tika."""
    since = timezone.now() - LATELY
    latest = list(topic.resources.order_by("-pk").values_list("pk", flat=True)[:LATEST_ROWS])
    finds = Resource.objects.filter(pk__in=latest, found_at__gte=since).exclude(service_trouble="")
    remarks = list(finds.values_list("service_trouble", "found_at"))
    for state in (Url.State.LATER, Url.State.UNREADABLE):
        urls = topic.urls.filter(state=state).order_by("-pk").values_list("cause", "reason", "fetched_at")[:LATEST_ROWS]
        remarks += [(reason, at) for cause, reason, at in urls if cause in SERVICE_CAUSES and at and at >= since]
    times = Counter(remark for remark, _ in remarks)
    return [
        Trouble(sentence, count, max(at for remark, at in remarks if remark == sentence))
        for sentence, count in times.most_common()
    ]
