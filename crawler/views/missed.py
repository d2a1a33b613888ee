"""The two lists of what the crawl missed: near misses, and good pages that could not be read."""

from collections import Counter

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from catalog.models import Topic
from crawler import jobs
from crawler.models import Job, Url
from crawler.services import missed
from crawler.services.explain_url import add_anyway
from crawler.services.trial_crawl import fetch_again
from crawler.views.base import finished_job, show, ticked, topic_page
from crawler.views.setup_wizard import guide

PER_PAGE = 50


@topic_page()
def near_misses(request: HttpRequest, topic: Topic) -> HttpResponse:
    if "add" in request.POST:
        return _act_on_one(request, topic)
    if request.method == "POST":
        title = "Fetching near misses again"
        return redirect(jobs.start(topic, fetch_again, title, user=request.user, shown_at=request.path))
    urls = topic.urls.filter(state=Url.State.NEAR_MISS).defer("evidence").order_by("-relevance", "pk")
    page = Paginator(urls, PER_PAGE).get_page(request.GET.get("page"))
    return show(
        request,
        topic,
        "curate/near_misses.html",
        "Near misses",
        page=page,
        misses=[missed.near_miss(url) for url in page],
        outcome=_outcome(request, topic),
        guide=guide(topic, "curate:near-misses"),
    )


@topic_page()
def unread_pages(request: HttpRequest, topic: Topic) -> HttpResponse:
    if request.method == "POST":
        return _act_on_one(request, topic)
    misses = missed.unread_pages(topic)
    chosen = [miss for miss in misses if miss.obstacle == request.GET.get("obstacle", miss.obstacle)]
    page = Paginator(chosen, PER_PAGE).get_page(request.GET.get("page"))
    return show(
        request,
        topic,
        "curate/missed.html",
        "Good pages that could not be read",
        page=page,
        misses=page.object_list,
        total=len(misses),
        obstacles=Counter(miss.obstacle for miss in misses).most_common(),
        most=missed.MAX_CONSIDERED,
        outcome=_outcome(request, topic),
    )


def _act_on_one(request: HttpRequest, topic: Topic) -> HttpResponse:
    """The job ends on the same page of the same list."""
    url = get_object_or_404(topic.urls, pk__in=(ticked(request, "add") or ticked(request, "retry"))[:1])
    query = request.GET.copy()
    query.pop("job", None)
    here = f"{request.path}?{query.urlencode()}".removesuffix("?")
    if "add" in request.POST:
        job = jobs.start(topic, add_anyway, f"Adding {url}", user=request.user, shown_at=here, address=url.address)
    else:
        job = jobs.start(topic, fetch_again, f"Fetching {url} again", user=request.user, shown_at=here, url_id=url.pk)
    return redirect(job)


def _outcome(request: HttpRequest, topic: Topic) -> Job | None:
    return finished_job(request, topic, add_anyway) or finished_job(request, topic, fetch_again)
