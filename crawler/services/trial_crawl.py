"""The jobs that run a trial crawl."""

from crawler import jobs
from crawler.control.state import allowance, crawl_of
from crawler.frontier.states import UNFETCHED
from crawler.models import Job, Url
from crawler.pipeline.seeds import refetch

TRIAL_PAGES = 200
MAX_REFETCHED = 1000  # by one job; the rest wait for the crawl


def trial(job: Job) -> jobs.Result:
    jobs.report(job, 0, TRIAL_PAGES, "Getting ready")
    from crawler.engine.trial_crawl import run_trial

    return {"summary": run_trial(job, jobs.topic_of(job), TRIAL_PAGES)}


def fetch_again(job: Job, url_id: int | None = None) -> jobs.Result:
    """One URL, or else all the near misses. A running crawl does the fetching; otherwise this job does."""
    jobs.report(job, 0, None, "Putting them at the front of the crawl")
    from crawler.engine.trial_crawl import fetch_only

    topic = jobs.topic_of(job)
    urls = topic.urls.filter(pk=url_id) if url_id else topic.urls.filter(state=Url.State.NEAR_MISS)
    ids = list(urls.order_by("-relevance").values_list("pk", flat=True)[:MAX_REFETCHED])
    count = refetch(urls)
    if not count or crawl_of(topic).running or allowance(topic)[1]:
        return {"summary": f"Pages put at the front of the crawl: {count:,}. {allowance(topic)[1]}".strip()}
    pages, finds = fetch_only(job, topic, ids)
    left = topic.urls.filter(pk__in=ids, state__in=UNFETCHED).count() + max(count - len(ids), 0)
    rest = f" Still waiting, at the front of the crawl: {left:,}." if left else ""
    return {"summary": f"Pages fetched again: {pages:,}. Finds: {finds:,}.{rest}"}
