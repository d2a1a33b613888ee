"""The trial crawl."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from catalog.models import Topic
from crawler import jobs
from crawler.control.described import goes_by_description
from crawler.services import stats
from crawler.services.chosen_sites import reach_of_crawl
from crawler.services.trial_crawl import TRIAL_PAGES, trial
from crawler.views.base import finished_job, show, topic_page
from crawler.views.setup_wizard import guide, hindrance

SHOWN_FINDS = 10


@topic_page()
def trial_page(request: HttpRequest, topic: Topic) -> HttpResponse:
    if under_way := jobs.unfinished(jobs.jobs_of(topic, trial)).first():
        return redirect(under_way)
    why_not = hindrance(topic)
    if request.method == "POST" and not why_not:
        return redirect(jobs.start(topic, trial, "Trial crawl", user=request.user, shown_at=request.path))
    return show(
        request,
        topic,
        "curate/trial.html",
        "Trial crawl",
        pages=TRIAL_PAGES,
        hindrance=why_not,
        by_description=goes_by_description(topic),
        reach=reach_of_crawl(topic),
        outcome=finished_job(request, topic, trial),
        endings=[(bar.label, bar.count) for bar in stats.by_state(topic, "", stats.FETCHED).bars],
        finds=topic.resources.queued().select_related("primary_category").order_by("-score")[:SHOWN_FINDS],
        queued=topic.resources.queued().count(),
        guide=guide(topic, "curate:trial"),
    )
