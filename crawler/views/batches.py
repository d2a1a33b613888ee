"""Starting a change to many resources, saying how it went, and the page on which it is undone."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from catalog.admin.access import MODERATE, user_of
from catalog.admin.history import changes_in
from catalog.models import Decision, Topic
from catalog.moderation.undo_batch import in_force
from crawler import jobs
from crawler.services import batches
from crawler.views.base import address, finished_job, show, topic_page

DECISIONS_PER_PAGE = 50
_OUTCOME = "batch_outcome"  # in the session, for the page that comes next


def run(
    request: HttpRequest, work: batches.Work, batch: Decision, size: int, shown_at: str, /, **arguments: Any
) -> HttpResponse:
    """Do the work now or as a job, and lead to a page that shows `outcome_for` it."""
    if size <= batches.MAX_WITHOUT_A_JOB:
        request.session[_OUTCOME] = work(batch, user_of(request), lambda done, total: None, **arguments)
        return redirect(shown_at)
    title = f"Undoing: {batch.why}" if work is batches.undo else batch.why
    details: dict[str, Any] = {"work": work.__name__, "batch_id": batch.pk, "arguments": arguments}
    return redirect(jobs.start(batch.topic, batches.run_batch, title, user=request.user, shown_at=shown_at, **details))


def outcome_for(request: HttpRequest, topic: Topic) -> jobs.Result | None:
    """For curate/parts/batch_outcome.html."""
    job = finished_job(request, topic, batches.run_batch)
    result: jobs.Result | None = request.session.pop(_OUTCOME, None)
    return job.result if job else result


@topic_page("catalog.view_decision")
def batch_page(request: HttpRequest, topic: Topic, pk: int) -> HttpResponse:
    batch = get_object_or_404(topic.decisions, pk=pk, action=Decision.Action.BATCH)
    standing = in_force(batch).exclude(resource=None)
    if request.method == "POST":
        if not request.user.has_perm(MODERATE):
            raise PermissionDenied
        return run(request, batches.undo, batch, standing.count(), request.path)
    undoing = Decision.objects.filter(undoes=batch).first()
    listed = (standing if undoing else batch.followers).prefetch_related("resource", "undone_by").order_by("pk")
    page = Paginator(listed, DECISIONS_PER_PAGE).get_page(request.GET.get("page"))
    categories = list(topic.categories.all())
    return show(
        request,
        topic,
        "curate/batch.html",
        batch.why,
        under=address("curate:resources", topic),
        batch=batch,
        undoing=undoing,
        page=page,
        rows=[(decision, changes_in(decision, categories)) for decision in page],
        result=outcome_for(request, topic),
    )
