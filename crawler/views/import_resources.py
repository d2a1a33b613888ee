"""Resources that a curator already has, from a spreadsheet, a reference manager or a browser."""

from functools import partial

from django import forms
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from catalog.admin.access import MODERATE, user_of
from catalog.exchange.files import MAX_FILE_MEGABYTES
from catalog.exchange.updating import UpdatePlan, begin_update
from catalog.models import Resource, Topic
from crawler import jobs
from crawler.models import Job
from crawler.services.batches import update_from_file
from crawler.services.import_resources import load_resources, preview_update
from crawler.views.base import address, finished_job, show, topic_page
from crawler.views.batches import run
from crawler.views.setup_wizard import guide
from crawler.views.uploads import UploadField

ROWS_PER_PAGE = 100


class ImportForm(forms.Form):
    file = UploadField(
        megabytes=MAX_FILE_MEGABYTES, help_text="CSV, Excel, RIS, BibTeX, CSL-JSON, browser bookmarks or JSON Lines."
    )
    status = forms.ChoiceField(
        label="Unless a row has a status of its own",
        choices=[
            (Resource.Status.PENDING, "Put it in the queue, to be reviewed"),
            (Resource.Status.APPROVED, "Publish it, and learn from it"),
            (Resource.Status.REJECTED, "Reject it, and learn from it what is off topic"),
        ],
        initial=Resource.Status.PENDING,
        widget=forms.RadioSelect,
    )
    update = forms.BooleanField(
        required=False,
        label="Update the resources that are there already",
        help_text="The file’s values replace theirs, and an empty cell changes nothing. You see each change first.",
    )


@topic_page()
def import_page(request: HttpRequest, topic: Topic) -> HttpResponse:
    _require_moderator(request)
    form = ImportForm(request.POST or None, request.FILES or None, initial={"update": "update" in request.GET})
    if form.is_valid():
        file = form.cleaned_data["file"]
        start = partial(jobs.start, topic, user=request.user, files=[file], status=form.cleaned_data["status"])
        if form.cleaned_data["update"]:
            preview = address("curate:update-preview", topic)
            return redirect(start(preview_update, f"Comparing {file.name}", shown_at=preview, name=file.name))
        return redirect(start(load_resources, f"Importing {file.name}", shown_at=request.path))
    return show(
        request,
        topic,
        "curate/import.html",
        "Import resources",
        form=form,
        outcome=finished_job(request, topic, load_resources),
        guide=guide(topic, "curate:seeds"),
    )


@topic_page()
def preview_page(request: HttpRequest, topic: Topic, pk: int | None = None) -> HttpResponse:
    _require_moderator(request)
    if job := finished_job(request, topic, preview_update):  # the pager keeps no ?job=, so the path must name it
        return redirect(address("curate:update-preview", topic, job.pk))
    if not (preview := jobs.jobs_of(topic, preview_update).filter(state=Job.State.DONE, pk=pk or 0).first()):
        return redirect(address("curate:import", topic) + "?update=1")
    plan, name = UpdatePlan.from_json(preview.result["plan"]), preview.result["file"]
    resources = address("curate:resources", topic)
    if request.method == "POST":
        batch = begin_update(topic, user_of(request), name)
        return run(request, update_from_file, batch, len(plan), resources, preview_id=preview.pk)
    page = Paginator(plan.rows(), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    return show(
        request, topic, "curate/update_preview.html", f"Update from {name}", under=resources, plan=plan, page=page
    )


def _require_moderator(request: HttpRequest) -> None:
    if not request.user.has_perm(MODERATE):  # a row can publish a resource
        raise PermissionDenied
