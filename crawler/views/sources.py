"""The pages, feeds, sitemaps and repositories that a topic watches."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from canon.urls import BadUrl, typed_address, url_key
from catalog.models import Topic
from crawler import jobs
from crawler.frontier.fence import Fence
from crawler.models import WatchedSource
from crawler.models.source import MAX_EVERY_DAYS, MAX_SOURCES
from crawler.services.sources import check
from crawler.views.base import address, finished_job, show, topic_page
from crawler.views.setup_wizard import guide


class ScheduleForm(forms.Form):
    every_days = forms.IntegerField(label="Days between checks", min_value=1, max_value=MAX_EVERY_DAYS, initial=7)
    take_all = forms.BooleanField(
        label="Queue all that it lists, whatever its keywords",
        required=False,
        help_text="For a source that is wholly about your topic.",
    )


class NewSourceForm(ScheduleForm):
    url = forms.CharField(
        label="Address",
        widget=forms.TextInput({"placeholder": "https://example.org/journal"}),
        help_text="The home page of a journal or repository, a page of publications, a feed or a sitemap.",
    )
    field_order = ["url"]

    def __init__(self, request: HttpRequest, topic: Topic) -> None:
        super().__init__(request.POST or None)
        self._topic = topic

    def clean_url(self) -> str:
        try:
            url = typed_address(self.cleaned_data["url"])
        except BadUrl as error:
            raise forms.ValidationError(str(error)) from None
        known = list(self._topic.sources.values_list("url", flat=True))
        if url_key(url) in map(url_key, known):
            raise forms.ValidationError("That source is watched already.")
        if len(known) >= MAX_SOURCES:
            raise forms.ValidationError(f"A topic can have {MAX_SOURCES} sources.")
        if not Fence.of(self._topic).holds(url):
            raise forms.ValidationError("It is outside the chosen sites. Add its site to them first, under Seeds.")
        return url


@topic_page()
def source_list(request: HttpRequest, topic: Topic) -> HttpResponse:
    form = NewSourceForm(request, topic)
    if form.is_valid():
        source = topic.sources.create(**form.cleaned_data, added_by=request.user.get_username())
        topic.revise()
        return _check(request, topic, source)
    return show(
        request,
        topic,
        "curate/sources.html",
        "Sources",
        form=form,
        sources=topic.sources.all(),
        outcome=finished_job(request, topic, check),
        guide=guide(topic, "curate:seeds"),
    )


@topic_page()
def edit_source(request: HttpRequest, topic: Topic, pk: int) -> HttpResponse:
    source = get_object_or_404(topic.sources, pk=pk)
    form = ScheduleForm(request.POST or None, initial={"every_days": source.every_days, "take_all": source.take_all})
    if "remove" in request.POST:
        source.delete()
        messages.success(request, f"{source} is no longer watched. What was found from it stays.")
    elif form.is_valid():
        source.change(**form.cleaned_data)
        messages.success(request, "The source is saved.")
    else:
        return show(request, topic, "curate/source.html", "Change a source", form=form, source=source)
    return redirect(address("curate:sources", topic))


@topic_page()
@require_POST
def check_now(request: HttpRequest, topic: Topic, pk: int) -> HttpResponse:
    return _check(request, topic, get_object_or_404(topic.sources, pk=pk))


def _check(request: HttpRequest, topic: Topic, source: WatchedSource) -> HttpResponse:
    page = address("curate:sources", topic)
    return redirect(
        jobs.start(topic, check, "Checking a source", user=request.user, shown_at=page, source_id=source.pk)
    )
