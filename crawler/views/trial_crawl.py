"""The trial crawl, and the pages that nearly passed."""

from django.core.paginator import Paginator
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from catalog.models import Topic
from crawler import jobs
from crawler.models import Url
from crawler.services.chosen_sites import reach_of_crawl
from crawler.services.trial_crawl import TRIAL_PAGES, fetch_again, trial
from crawler.views.base import finished_job, show, topic_page
from crawler.views.setup_wizard import guide, hindrance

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
        reach=reach_of_crawl(topic),
        outcome=finished_job(request, topic, trial),
        endings=[(Url.State(state).label, count) for state, count in tallies],
        finds=topic.resources.queued().select_related("primary_category").order_by("-score")[:SHOWN_FINDS],
        queued=topic.resources.queued().count(),
        guide=guide(topic, "curate:trial"),
    )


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
