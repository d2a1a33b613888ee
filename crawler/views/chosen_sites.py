"""Where the crawl may go: the question on the Seeds page, and the dashboard's Allow button."""

import re

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from catalog.models import Topic
from crawler import jobs
from crawler.frontier.chosen_sites import choose_sites
from crawler.frontier.fence import Fence
from crawler.models import ChosenSite
from crawler.pipeline.seeds import seeds_of
from crawler.services.chosen_sites import sort_urls
from crawler.views.base import address, show, topic_page
from crawler.views.list_forms import PasteField

ANYWHERE, ONLY, WITH_DOCUMENTS = "anywhere", "only", "documents"
MAX_SHOWN_ERRORS = 10

_BETWEEN_SITES = re.compile(r'[,;]*\s+[,;]*|[,;]+(?=[<"“]|https?://|[\w-]+\.[\w.-]+(?:[/,;\s]|$))')
_LIST_MARK = re.compile(r"[-–*•·,;\ufeff\u200b]*|\d+[.)]")


def read_sites(text: str) -> list[str]:
    """The patterns in a pasted list. Raises ValidationError, since a site that was dropped would go unnoticed."""
    patterns, errors = [], []
    for word in _BETWEEN_SITES.split(text):
        try:
            patterns += [] if _LIST_MARK.fullmatch(word) else [ChosenSite.tidy(word.strip("'\"“”‘’,;"))]
        except ValueError as error:
            errors.append(str(error))
            if len(errors) == MAX_SHOWN_ERRORS:
                break
    if errors:
        raise forms.ValidationError(errors)
    return list(dict.fromkeys(patterns))


class FenceForm(forms.Form):
    reach = forms.ChoiceField(
        label="Where may the crawler go?",
        widget=forms.RadioSelect,
        choices={
            ANYWHERE: "To any site that links lead to",
            ONLY: "Only to the sites below",
            WITH_DOCUMENTS: "To the sites below, and to the documents that they link to elsewhere",
        },
    )
    sites = PasteField(
        "Chosen sites",
        "example.org\nexample.edu/forestry/",
        rows=3,
        help_text="A site or a folder on each line. Leave it empty to choose the sites of your seeds and sources.",
    )

    def __init__(self, topic: Topic, data: QueryDict | None = None) -> None:
        self._topic, fence = topic, Fence.of(topic)
        reach = WITH_DOCUMENTS if fence.takes_documents else ONLY if fence.patterns else ANYWHERE
        sites = "\n".join(site.as_typed for site in topic.chosen_sites.all())
        super().__init__(data, initial={"reach": reach, "sites": sites})

    def clean_sites(self) -> list[str]:
        typed = self.cleaned_data["sites"]
        if self.cleaned_data.get("reach") == ANYWHERE:
            if typed.strip() and not self.initial["sites"]:
                raise forms.ValidationError("To keep to these sites, choose that above. Otherwise leave this empty.")
            return []
        if patterns := read_sites(typed) or self._starting_sites():
            return patterns
        raise forms.ValidationError("Name at least one site, or add your seeds first.")

    def _starting_sites(self) -> list[str]:
        seeds, sources = seeds_of(self._topic), self._topic.sources
        urls = [*seeds.values_list("address", flat=True), *sources.values_list("url", flat=True)]
        return list(dict.fromkeys(map(ChosenSite.site_of, urls)))


@topic_page()
def choose(request: HttpRequest, topic: Topic) -> HttpResponse:
    form = FenceForm(topic, request.POST or None)
    if form.is_valid():
        given = form.cleaned_data
        try:
            choose_sites(topic, given["sites"], given["reach"] == WITH_DOCUMENTS, request.user.get_username())
        except ValueError as error:
            form.add_error("sites", str(error))
        else:
            return _sort(request, topic, "curate:seeds")
    return show(request, topic, "curate/chosen_sites.html", "Chosen sites", fence_form=form)


@topic_page()
@require_POST
def allow(request: HttpRequest, topic: Topic) -> HttpResponse:
    fence = Fence.of(topic)
    try:
        site = ChosenSite.tidy("https://" + request.POST.get("site", ""))
        # If the fence was lifted after the page was shown, one allowed site would shut out all the others.
        if fence.patterns:
            choose_sites(topic, [*fence.patterns, site], fence.takes_documents, request.user.get_username())
    except ValueError as error:
        messages.error(request, str(error))
        return redirect(address("curate:dashboard", topic))
    return _sort(request, topic, "curate:dashboard")


def _sort(request: HttpRequest, topic: Topic, page: str) -> HttpResponse:
    title = "Applying the chosen sites"
    return redirect(jobs.start(topic, sort_urls, title, user=request.user, shown_at=address(page, topic)))
