"""The jobs that run a trial crawl."""

from crawler import jobs
from crawler.control.state import allowance, crawl_of
from crawler.models import Job, Url
from crawler.pipeline.seeds import refetch

TRIAL_PAGES = 200


def trial(job: Job) -> jobs.Result:
    jobs.report(job, 0, TRIAL_PAGES, "Getting ready")
    from crawler.engine.trial_crawl import run_trial

    return {"summary": run_trial(job, jobs.topic_of(job), TRIAL_PAGES)}


def fetch_again(job: Job) -> jobs.Result:
    """A running crawl does the fetching. Otherwise a trial does, so that the curator need not wait to see."""
    jobs.report(job, 0, None, "Putting them at the front of the crawl")
    from crawler.engine.trial_crawl import run_trial

    topic = jobs.topic_of(job)
    count = refetch(topic.urls.filter(state=Url.State.NEAR_MISS))
    summary = f"Near misses put at the front of the crawl: {count:,}."
    if not count or crawl_of(topic).running or allowance(topic)[1]:
        return {"summary": summary}
    return {"summary": f"{summary} {run_trial(job, topic, min(count, TRIAL_PAGES))}"}
