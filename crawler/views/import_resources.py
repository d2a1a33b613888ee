"""Resources that a curator already has, from a spreadsheet, a reference manager or a browser."""

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from catalog.exchange.files import MAX_FILE_MEGABYTES
from catalog.models import Resource, Topic
from crawler import jobs
from crawler.services.import_resources import load_resources
from crawler.views.base import finished_job, show, topic_page
from crawler.views.setup_wizard import guide
from crawler.views.uploads import UploadField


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


@topic_page()
def import_page(request: HttpRequest, topic: Topic) -> HttpResponse:
    if not request.user.has_perm("catalog.change_resource"):  # a row can publish a resource
        raise PermissionDenied
    form = ImportForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        file = form.cleaned_data["file"]
        job = jobs.start(
            topic,
            load_resources,
            f"Importing {file.name}",
            user=request.user,
            files=[file],
            shown_at=request.path,
            status=form.cleaned_data["status"],
        )
        return redirect(job)
    return show(
        request,
        topic,
        "curate/import.html",
        "Import resources",
        form=form,
        outcome=finished_job(request, topic, load_resources),
        guide=guide(topic, "curate:seeds"),
    )
