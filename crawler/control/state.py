"""Starts and pauses a topic's crawl, and says how it stands."""

import time
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from django.contrib.humanize.templatetags.humanize import naturaltime
from django.db.models import Max, QuerySet, Sum
from django.utils import timezone

from canon.moves import all_paths
from catalog.models import Topic
from crawler import jobs
from crawler.control.clock import TOLERANCE_SECONDS
from crawler.control.described import NO_MODEL, awaits_model
from crawler.control.slots import SHIFT_SECONDS, queue_shifts
from crawler.frontier.claims import has_work
from crawler.frontier.locking import crawl_of, locked
from crawler.models import Crawl, Job, Site, Slot, Tally, Url

__all__ = ["CrawlStatus", "State", "allowance", "crawl_of", "is_active", "pause", "standing", "start", "what_waits"]

STALL_TIME = timedelta(minutes=5)
MAX_COUNTED = 10_000  # URLs or sites, so that the dashboard does not wait for a million
UNLIMITED = 2**31
# The jobs that fetch pages whether or not the crawl has been started.
TRIAL_JOBS = ("crawler.services.trial_crawl.trial", "crawler.services.trial_crawl.fetch_again")


class State(StrEnum):
    RUNNING = "running"
    PAUSED = "paused"
    RESTING = "resting"  # at a limit that the curator set, or until the sentence model is there
    WAITING = "waiting"  # for sites that do not answer, or that asked us to
    STALLED = "stalled"
    OUT_OF_LINKS = "out of links"


@dataclass(frozen=True, slots=True)
class CrawlStatus:
    state: State
    why: str


def start(topic: Topic) -> None:
    with locked(topic) as crawl:
        crawl.running, crawl.started_at = True, timezone.now()
        crawl.save(update_fields=["running", "started_at"])
    retry_sites(topic)
    queue_shifts()


def pause(topic: Topic) -> None:
    """Trials stop too. Workers notice within a second or so, and finish the pages that they hold."""
    with locked(topic) as crawl:
        crawl.running = False
        crawl.save(update_fields=["running"])
    for trial in _trials(topic):
        jobs.stop(trial)


def is_active(topic: Topic) -> bool:
    """Whether there is anything to pause."""
    return crawl_of(topic).running or _trials(topic).exists()


def retry_sites(topic: Topic, **which: object) -> None:
    """Try troubled sites again now, since whoever starts a crawl may have mended the cause. Retry-After still holds."""
    with locked(topic):
        Site.objects.filter(topic=topic, failures__gt=0, **which).update(due_at=0)


def allowance(topic: Topic) -> tuple[int, str]:
    """How many more pages the topic may have for now and, if none, why."""
    if awaits_model(topic):
        return 0, NO_MODEL
    if topic.max_queue is not None and (queued := topic.resources.queued().count()) >= topic.max_queue:
        return 0, f"{queued:,} finds await review, and the crawl rests at {topic.max_queue:,}."
    if topic.daily_pages is None:
        return UNLIMITED, ""
    spent = Tally.objects.filter(topic=topic, day=timezone.localdate()).aggregate(pages=Sum("count"))["pages"] or 0
    if spent >= topic.daily_pages:
        return 0, f"Today's {topic.daily_pages:,} pages have been fetched."
    return max(topic.daily_pages - spent - Url.objects.filter(topic=topic, state=Url.State.FETCHING).count(), 0), ""


def standing(topic: Topic) -> CrawlStatus:
    crawl = crawl_of(topic)
    if not crawl.running:
        return _standing_unless_started(topic, crawl)
    if limit := allowance(topic)[1]:
        return CrawlStatus(State.RESTING, limit)
    if not has_work(topic, SHIFT_SECONDS):
        waits = what_waits(topic)
        return (
            CrawlStatus(State.WAITING, waits) if waits else CrawlStatus(State.OUT_OF_LINKS, _out_of_links(crawl.pages))
        )
    seen_at = Slot.objects.aggregate(last=Max("seen_at"))["last"]
    if max(filter(None, [seen_at, crawl.started_at]), default=topic.created_at) < timezone.now() - STALL_TIME:
        last = (
            f"The crawler last ran {naturaltime(seen_at)}" if seen_at else "The crawler has never run in the background"
        )
        return CrawlStatus(State.STALLED, f"{last}. Ask whoever runs the server to run `knowledgebase doctor`.")
    if not crawl.last_page_at:
        return CrawlStatus(State.RUNNING, "It is about to fetch its first page.")
    when = naturaltime(crawl.last_page_at)
    return CrawlStatus(State.RUNNING, f"The last page was fetched {'just now' if when == 'now' else when}.")


def what_waits(topic: Topic) -> str:
    """Sentences on the URLs that are still to be fetched, or "" if there are none."""
    urls = Url.objects.filter(topic=topic)
    sites = Site.objects.filter(topic=topic, rank__isnull=False)
    sentences = []
    if waiting := _count(urls.filter(state=Url.State.WAITING)):
        sentences.append(f"{_some(waiting, 'URL')} on {_some(sites.count(), 'site')} still to fetch.")
    if later := _count(urls.filter(state=Url.State.LATER)):
        sentences.append(f"{_some(later, 'URL')} failed and will be tried again.")
    troubled = sites.filter(failures__gt=0)
    if example := troubled.order_by("-rank").first():
        count = _count(troubled)
        who = "No site answers" if count == sites.count() else f"No usable answer from {_some(count, 'site')}"
        sentences.append(f"{who}, so seeds and links there are kept for later: {example.problem}")
    elif sites.filter(host__timed_at__gt=time.time() + TOLERANCE_SECONDS).exists():
        sentences.append("The server's clock has been put back. The workers allow for that within a minute.")
    elif slow := sites.filter(host__ready_at__gt=time.time() + SHIFT_SECONDS / 2, host__lease=0).count():
        sentences.append(f"{_some(slow, 'site')} asked us to wait.")
    return " ".join(sentences)


def _trials(topic: Topic) -> QuerySet[Job]:
    return jobs.unfinished(topic.jobs.filter(function__in=[path for name in TRIAL_JOBS for path in all_paths(name)]))


def _standing_unless_started(topic: Topic, crawl: Crawl) -> CrawlStatus:
    if trial := _trials(topic).first():
        doing = "is about to fetch" if trial.state == Job.State.WAITING else "is fetching"
        return CrawlStatus(State.RUNNING, f"A trial {doing} pages. It will stop by itself.")
    if crawl.started_at:
        return CrawlStatus(State.PAUSED, "It has been paused.")
    if crawl.pages:
        return CrawlStatus(State.PAUSED, "It has only had trial runs so far, and fetches nothing by itself.")
    return CrawlStatus(State.PAUSED, "It has not been started.")


def _out_of_links(pages: int) -> str:
    return "Every link has been followed. Add seeds to find more." if pages else "It has no seed to start from."


def _count(rows: QuerySet[Url] | QuerySet[Site]) -> int:
    return rows.values("pk")[: MAX_COUNTED + 1].count()


def _some(count: int, noun: str) -> str:
    if count > MAX_COUNTED:
        return f"{MAX_COUNTED:,}+ {noun}s"
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
