"""The page of a topic's exclusions, and the preview that comes before one is saved."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from canon.keywords import Role
from catalog.models import Topic
from crawler import jobs
from crawler.frontier.locking import crawl_of
from crawler.models import Job
from crawler.services import exclusions
from crawler.services.exclusion_preview import KEYWORD, KINDS, ProposedExclusion
from crawler.views.base import address, finished_job, show, ticked, topic_page
from crawler.views.list_forms import ListForm, PasteField
from crawler.views.uploads import UploadField

MAX_MEGABYTES = 2
MAX_SHOWN = 300  # of each kind, and in a preview
HEADINGS = {"site": "Sites", "part": "Parts of addresses", KEYWORD: "Keywords", "social": "Social media"}


class ExclusionsForm(ListForm):
    text = PasteField(
        "Sites, parts of addresses or keywords",
        "example.com\nshopping-cart\npharmacy",
        rows=4,
        help_text="One on each line. A site covers its subdomains. A keyword is looked for in a page's title and text.",
    )
    file = UploadField(label="Or a list", required=False, megabytes=MAX_MEGABYTES, help_text="Text, CSV or Excel.")
    kind = forms.ChoiceField(label="Treat each as", required=False, choices={"": "Whatever it looks like", **KINDS})

    when_empty = "Type something to exclude, or choose a file."


def start_preview(request: HttpRequest, topic: Topic, proposed: Iterable[tuple[str, str]] = (), **more: Any) -> Job:
    """Each proposal is a kind ("site", "part", "social" or "keyword") and a pattern. Redirect to the job."""
    title, page = "Looking at what would be excluded", address("curate:rules", topic)
    return jobs.start(
        topic, exclusions.preview, title, user=request.user, shown_at=page, proposed=list(proposed), **more
    )


@topic_page()
def rules(request: HttpRequest, topic: Topic) -> HttpResponse:
    if job := finished_job(request, topic, exclusions.preview):
        return _save(request, topic, job) if request.method == "POST" else _preview(request, topic, job)
    form = ExclusionsForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        return redirect(start_preview(request, topic, kind=form.cleaned_data["kind"], files=form.lists()))
    sought = request.GET.get("q", "").strip()
    return show(request, topic, "curate/rules.html", "Rules", form=form, groups=_groups(topic, sought), sought=sought)


@topic_page()
@require_POST
def remove(request: HttpRequest, topic: Topic) -> HttpResponse:
    rules, keywords, page = ticked(request, "rules"), ticked(request, "keywords"), address("curate:rules", topic)
    if not (rules or keywords):
        messages.warning(request, "Tick the exclusions to remove.")
        return redirect(page)
    title = "Removing exclusions"
    return redirect(
        jobs.start(topic, exclusions.remove, title, user=request.user, back=page, rules=rules, keywords=keywords)
    )


def _preview(request: HttpRequest, topic: Topic, job: Job) -> HttpResponse:
    effects = [effect | {"label": KINDS[effect["kind"]]} for effect in job.result["effects"]]
    return show(
        request,
        topic,
        "curate/rules_preview.html",
        "What would be excluded",
        effects=effects[:MAX_SHOWN],
        more=len(effects[MAX_SHOWN:]),
        problems=job.result["problems"],
        harms_approved=any(effect["approved"]["count"] for effect in effects),
    )


def _save(request: HttpRequest, topic: Topic, preview: Job) -> HttpResponse:
    chosen, page = set(request.POST.getlist("save")), address("curate:rules", topic)
    proposed = [
        ProposedExclusion(effect["kind"], effect["pattern"])
        for number, effect in enumerate(preview.result["effects"])
        if (str(number) if number < MAX_SHOWN else "rest") in chosen
    ]
    if not proposed:
        messages.warning(request, "Nothing was ticked, so nothing was saved.")
        return redirect(page)
    return redirect(jobs.start(topic, exclusions.save, "Excluding", user=request.user, back=page, proposed=proposed))


def _groups(topic: Topic, sought: str) -> list[dict[str, Any]]:
    crawl_of(topic)
    keywords = topic.keywords.filter(role=Role.EXCLUDE, text__icontains=sought).order_by("text")
    url_rules = topic.rules.filter(pattern__icontains=sought).order_by("pattern")
    groups = []
    for kind, heading in HEADINGS.items():
        field, rows = ("keywords", keywords) if kind == KEYWORD else ("rules", url_rules.filter(kind=kind))
        groups.append({"heading": heading, "field": field, "count": rows.count(), "rows": rows[:MAX_SHOWN]})
    return groups
