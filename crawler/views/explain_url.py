"""The page that answers "why is this page missing?"."""

from contextlib import suppress
from urllib.parse import urlencode

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from canon.urls import BadUrl, typed_address
from catalog.models import Topic
from crawler import jobs
from crawler.pipeline.seeds import urls_at
from crawler.services import explain_url
from crawler.views.base import address, finished_job, show, topic_page
from crawler.views.uploads import UploadField

MAX_MEGABYTES = 50


class TryForm(forms.Form):
    url = forms.CharField(
        label="Address", required=False, widget=forms.TextInput({"placeholder": "https://example.org/page"})
    )
    file = UploadField(
        label="Or a file",
        required=False,
        megabytes=MAX_MEGABYTES,
        help_text="With an address too, the file is read in place of what is there.",
    )

    def clean_url(self) -> str:
        try:
            return typed_address(self.cleaned_data["url"]) if self.cleaned_data["url"] else ""
        except BadUrl as error:
            raise forms.ValidationError(str(error)) from None

    def clean(self) -> None:
        if self.errors or self.cleaned_data["url"]:
            return
        if "add" in self.data:
            self.add_error("url", "A resource needs an address where visitors can find it.")
        elif not self.cleaned_data["file"]:
            self.add_error("url", "Give an address, or choose a file.")


@topic_page()
def try_url(request: HttpRequest, topic: Topic) -> HttpResponse:
    job = finished_job(request, topic, explain_url.try_out)
    url = job.result["address"] if job else ""
    with suppress(BadUrl):
        url = url or typed_address(request.GET.get("url", ""))
    form = TryForm(request.POST, request.FILES) if request.method == "POST" else TryForm(initial={"url": url})
    if form.is_valid():
        return _act(request, topic, form)
    history = explain_url.history(topic, url) if url else None
    trial = job.result if job else None
    return show(request, topic, "curate/try.html", "Try this URL", form=form, url=url, history=history, trial=trial)


def _act(request: HttpRequest, topic: Topic, form: TryForm) -> HttpResponse:
    url, files = form.cleaned_data["url"], list(filter(None, [form.cleaned_data["file"]]))
    page = address("curate:try", topic)
    its_page = f"{page}?{urlencode({'url': url})}"
    if "add" in request.POST:
        job = jobs.start(
            topic, explain_url.add_anyway, f"Adding {url}", user=request.user, files=files, back=its_page, address=url
        )
        return redirect(job)
    if not files and "afresh" not in request.POST and urls_at(topic, [url]).exclude(fetched_at=None).exists():
        return redirect(its_page)
    title = f"Trying {files[0].name if files else url}"
    return redirect(
        jobs.start(topic, explain_url.try_out, title, user=request.user, files=files, shown_at=page, address=url)
    )
