"""The trial crawl, and the pages that nearly passed."""

from django.core.paginator import Paginator
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from catalog.models import Topic
from crawler import jobs
from crawler.control.state import allowance, crawl_of
from crawler.models import Job, Url
from crawler.pipeline.seeds import refetch
from crawler.views.base import finished_job, show, topic_page
from crawler.views.setup_wizard import guide, hindrance

TRIAL_PAGES = 200
SHOWN_FINDS = 10
PER_PAGE = 50


@topic_page()
def trial_page(request: HttpRequest, topic: Topic) -> HttpResponse:
    if under_way := jobs.unfinished(jobs.jobs_of(topic, trial)).first():
        return redirect(under_way)
    why_not = hindrance(topic)
    if request.method == "POST" and not why_not:
        return redirect(jobs.start(topic, trial, "Trial crawl", user=request.user, shown_at=request.path))
    tallies = topic.tallies.values_list("state").annotate(pages=Sum("count")).order_by("-pages")
    return show(
        request,
        topic,
        "curate/trial.html",
        "Trial crawl",
        pages=TRIAL_PAGES,
        hindrance=why_not,
        outcome=finished_job(request, topic, trial),
        endings=[(Url.State(state).label, count) for state, count in tallies],
        finds=topic.resources.queued().select_related("primary_category").order_by("-score")[:SHOWN_FINDS],
        queued=topic.resources.queued().count(),
        guide=guide(topic, "curate:trial"),
    )


def trial(job: Job) -> jobs.Result:
    jobs.report(job, 0, TRIAL_PAGES, "Getting ready")
    from crawler.engine.trial_crawl import run_trial

    return {"summary": run_trial(job, jobs.topic_of(job), TRIAL_PAGES)}


@topic_page()
def near_misses(request: HttpRequest, topic: Topic) -> HttpResponse:
    if request.method == "POST":
        title = "Fetching near misses again"
        return redirect(jobs.start(topic, fetch_again, title, user=request.user, shown_at=request.path))
    misses = topic.urls.filter(state=Url.State.NEAR_MISS).defer("evidence").order_by("-relevance", "pk")
    return show(
        request,
        topic,
        "curate/near_misses.html",
        "Near misses",
        page=Paginator(misses, PER_PAGE).get_page(request.GET.get("page")),
        outcome=finished_job(request, topic, fetch_again),
        guide=guide(topic, "curate:near-misses"),
    )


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
