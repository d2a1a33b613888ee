"""A short crawl of one topic, run as a job, that shows a curator what the topic finds and misses."""

from collections.abc import Collection

from django.utils import timezone

from catalog.models import Topic
from crawler import jobs
from crawler.control import state
from crawler.control.described import cannot_judge
from crawler.discovery.imported import follow_imports
from crawler.discovery.openalex_fallback import queue_blocked_articles
from crawler.discovery.sources.checks import check_sources
from crawler.discovery.sources.finds import settle_entries
from crawler.engine.foreground import ForegroundPlan
from crawler.engine.loop import CrawlLoop
from crawler.frontier.selection import UrlSelection
from crawler.models import Job, Url
from crawler.upkeep.referrals import count_referrals
from crawler.upkeep.scan_queue import queue_trial_scans

MAX_SECONDS = 15 * 60
PATIENCE_SECONDS = 10


class TrialPlan(ForegroundPlan):
    seconds: float = MAX_SECONDS

    def __init__(self, job: Job, topic: Topic, pages: int) -> None:
        super().__init__(topic, pages, PATIENCE_SECONDS)
        self._job, self._topic, self._total = job, topic, pages
        self._before = self._counts()

    def topics(self) -> list[Topic]:
        pages, finds = self.gains()
        try:
            jobs.report(self._job, pages, self._total, f"Pages fetched: {pages:,}. Finds: {finds:,}.")
        except jobs.JobFailed:
            return []
        return super().topics()

    def gains(self) -> tuple[int, int]:
        """The pages and the finds since it began."""
        pages, finds = self._counts()
        return pages - self._before[0], finds - self._before[1]

    def _counts(self) -> tuple[int, int]:
        return state.crawl_of(self._topic).pages, self._topic.urls.filter(state=Url.State.KEPT).count()


class RefetchPlan(TrialPlan):
    """Ends as soon as the selected URLs have been fetched."""

    def __init__(self, job: Job, topic: Topic, ids: Collection[int]) -> None:
        self.selection = UrlSelection(ids)
        self._fetched = Url.objects.filter(pk__in=ids, fetched_at__gte=timezone.now())
        super().__init__(job, topic, len(ids))

    def topics(self) -> list[Topic]:
        return super().topics() if self.selection.has_work(PATIENCE_SECONDS) else []

    def take_pages(self, wanted: int) -> int:
        """The selection is the limit, since one URL may take several requests."""
        return wanted

    def _counts(self) -> tuple[int, int]:
        return self._fetched.count(), self._fetched.filter(state=Url.State.KEPT).count()


def fetch_only(job: Job, topic: Topic, ids: Collection[int]) -> tuple[int, int]:
    """Fetch these waiting URLs and no others. Says how many were fetched, and how many were finds."""
    plan = RefetchPlan(job, topic, ids)
    CrawlLoop(plan, plan.selection).run()
    count_referrals(topic)
    return plan.gains()


def run_trial(job: Job, topic: Topic, pages: int) -> str:
    """Crawl so many pages, and say what came of it."""
    if cannot_judge(topic):
        raise jobs.JobFailed("The sentence model cannot be loaded, so the topic needs a core keyword.")
    if limit := state.allowance(topic)[1]:
        raise jobs.JobFailed(f"{limit} The limit is in the topic's settings.")
    follow_imports(topic)
    state.retry_sites(topic)
    orders, began = TrialPlan(job, topic, pages), timezone.now()
    check_sources(topic)
    CrawlLoop(orders).run()
    settle_entries(topic)
    queue_blocked_articles(topic)
    count_referrals(topic)
    fetched, finds = orders.gains()
    summary = f"Pages fetched: {fetched:,}. Finds: {finds:,}."
    was_stopped = not orders.topics()
    if not was_stopped and (scans := queue_trial_scans(topic, began)):
        summary += f" Scans still to be read: {scans:,}. Any finds among them will appear later."
    if fetched >= pages:
        return summary
    why = state.allowance(topic)[1] or state.what_waits(topic) or "There is no link left to follow."
    return f"{summary} {why}"
