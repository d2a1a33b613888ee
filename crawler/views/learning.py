"""The Learning page: how well the models test, what they still need, and two ways to train them now."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from catalog.models import Topic
from catalog.moderation.chances import outlook
from catalog.search.semantic.model import model_name
from crawler import jobs
from crawler.learning.metrics import standing_of
from crawler.services.sentence_model import turn_off, turn_on
from crawler.services.training import learn_from_folder, retrain
from crawler.views.base import CURATE, LOOK, address, may, show, topic_page
from crawler.views.uploads import MAX_TOTAL_MEGABYTES, ManyFilesInput, UploadField, UploadsField

MAX_FILE_MEGABYTES = 100


class FolderForm(forms.Form):
    folder = UploadsField(
        label="A folder",
        megabytes=MAX_FILE_MEGABYTES,
        widget=ManyFilesInput(attrs={"webkitdirectory": True, "data-paths-to": "paths"}),
    )
    paths = forms.JSONField(required=False, widget=forms.HiddenInput)  # Django drops the folders from a file's name
    archive = UploadField(
        label="Or a zip file of it",
        megabytes=MAX_TOTAL_MEGABYTES,
        required=False,
        widget=forms.FileInput(attrs={"accept": ".zip"}),
    )

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if self.errors:
            return given
        if bool(given["folder"]) == bool(given["archive"]):
            raise forms.ValidationError("Choose either a folder that holds documents, or a zip file.")
        paths = given["paths"] if isinstance(given["paths"], list) else []
        if given["folder"] and [type(path) for path in paths] != [str] * len(given["folder"]):
            raise forms.ValidationError("Your browser did not say which subfolder each file is in. Use a zip file.")
        return given


@topic_page(LOOK)
def learning_page(request: HttpRequest, topic: Topic) -> HttpResponse:
    is_sent = request.method == "POST" and may(request, CURATE)
    form = FolderForm(request.POST, request.FILES) if is_sent else FolderForm()
    if form.is_valid():
        given = form.cleaned_data
        return redirect(
            jobs.start(
                topic,
                learn_from_folder,
                "Training from a folder",
                user=request.user,
                files=given["folder"] or [given["archive"]],
                back=address("curate:learning", topic),
                paths=given["paths"] if given["folder"] else [],
            )
        )
    return show(
        request,
        topic,
        "curate/learning.html",
        "Learning",
        standing=standing_of(topic),
        form=form,
        outlook=outlook(topic),
        sentence_model=model_name(),
        is_hosts_model=bool(settings.KB_SEMANTIC_MODEL),
    )


@topic_page()
@require_POST
def start_retraining(request: HttpRequest, topic: Topic) -> HttpResponse:
    under_way = jobs.unfinished(jobs.jobs_of(topic, retrain)).first()
    back = address("curate:learning", topic)
    return redirect(under_way or jobs.start(topic, retrain, "Retraining", user=request.user, back=back))


@topic_page()
@require_POST
def download_model(request: HttpRequest, topic: Topic) -> HttpResponse:
    back = request.POST.get("back", "")
    if not (back.startswith("/") and url_has_allowed_host_and_scheme(back, None)):
        back = address("curate:learning", topic)
    if model_name():
        return redirect(back)
    under_way = jobs.unfinished(jobs.jobs_of(topic, turn_on)).first()
    title = "Downloading the sentence model"
    return redirect(under_way or jobs.start(topic, turn_on, title, user=request.user, back=back))


@topic_page()
@require_POST
def turn_model_off(request: HttpRequest, topic: Topic) -> HttpResponse:
    try:
        turn_off()
    except ValueError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, "The sentence model is off. Waiting finds will be judged again by their words.")
    return redirect(address("curate:learning", topic))
