"""The pages that show jobs."""

from datetime import timedelta

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from catalog.models import Topic
from crawler import jobs
from crawler.models import Job
from crawler.views.base import CURATE, address, may, show, topic_page

PATIENCE = timedelta(seconds=15)  # for a worker to take a job up, before the page says that none has
LISTED_JOBS = 100


@admin.site.admin_view
def job_page(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    if job.user_id != request.user.pk and not may(request, CURATE):
        raise PermissionDenied
    if request.method == "POST":
        jobs.stop(job)
        return redirect(job)
    if job.state == Job.State.DONE and job.shown_at:
        return redirect(f"{job.shown_at}{'&' if '?' in job.shown_at else '?'}job={job.pk}")
    under = job.shown_at or job.back or (address("curate:jobs", job.topic) if job.topic else "")
    return show(request, job.topic, "curate/job.html", job.title, job=job, worry=_worry(job), under=under)


@topic_page()
def job_list(request: HttpRequest, topic: Topic) -> HttpResponse:
    latest = topic.jobs.select_related("user").defer("arguments").order_by("-pk")[:LISTED_JOBS]
    return show(request, topic, "curate/jobs.html", "Jobs", jobs=latest, kept_days=jobs.KEPT_FOR.days)


def _worry(job: Job) -> str:
    quiet_for = timezone.now() - job.seen_at
    if job.state == Job.State.RUNNING and quiet_for > jobs.SILENCE:
        return "It seems to have been interrupted. It will be run again soon."
    if job.state != Job.State.WAITING or quiet_for < PATIENCE:
        return ""
    if Job.objects.filter(state=Job.State.RUNNING, seen_at__gt=timezone.now() - jobs.SILENCE).exists():
        return "Other jobs are running. This one starts when one of them has finished."
    return (
        "The server has not started it yet. "
        "If this lasts, ask whoever runs the server whether `knowledgebase start` or `knowledgebase work` is running."
    )
