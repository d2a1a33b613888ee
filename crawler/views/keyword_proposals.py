"""Keywords proposed from example documents or finds, and later from decisions, for the curator to tick."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from canon.keywords import Role, Term
from catalog.exchange.lists import read_addresses
from catalog.exchange.rows import BadFile
from catalog.keywords import add_keywords
from catalog.models import Topic
from crawler import jobs
from crawler.services.keyword_proposals import from_decisions, from_examples, from_finds
from crawler.views.base import address, finished_job, show, ticked, topic_page
from crawler.views.keywords import ROLES, tell_changed
from crawler.views.list_forms import PasteField
from crawler.views.rules import start_preview
from crawler.views.uploads import UploadsField

MAX_ADDRESSES = 250
MAX_EXAMPLE_MEGABYTES = 100
PROPOSERS = (from_examples, from_finds, from_decisions)


class ExamplesForm(forms.Form):
    documents = UploadsField(
        label="Upload documents",
        megabytes=MAX_EXAMPLE_MEGABYTES,
        help_text="PDF, Word, web pages or plain text.",
    )
    addresses = PasteField("Or give their addresses", "https://…", help_text=f"At most {MAX_ADDRESSES}.")
    as_seeds = forms.BooleanField(label="Use these addresses as seeds too", required=False, initial=True)

    def clean_addresses(self) -> list[str]:
        try:
            listing = read_addresses(self.cleaned_data["addresses"])
        except BadFile as error:
            raise forms.ValidationError(str(error)) from None
        if len(listing.items) > MAX_ADDRESSES:
            raise forms.ValidationError(f"That is {len(listing.items):,} addresses. Give at most {MAX_ADDRESSES}.")
        self.bad_rows = [str(row) for row in listing.bad_rows[:MAX_ADDRESSES]]
        return listing.items


@topic_page()
def examples_page(request: HttpRequest, topic: Topic) -> HttpResponse:
    form = ExamplesForm(request.POST or None, request.FILES or None)
    examples = topic.examples.filter(on_topic=True).count()
    if form.is_valid():
        given = form.cleaned_data
        if given["documents"] or given["addresses"] or examples:
            job = jobs.start(
                topic,
                from_examples,
                "Finding keywords in the examples",
                user=request.user,
                back=request.path,
                shown_at=address("curate:proposals", topic),
                bad_rows=form.bad_rows,
                files=given["documents"],
                addresses=given["addresses"],
                as_seeds=given["as_seeds"],
            )
            return redirect(job)
        form.add_error(None, ["Choose some documents, or give some addresses.", *form.bad_rows])
    return show(request, topic, "curate/examples.html", "Keywords from examples", form=form, examples=examples)


@topic_page()
@require_POST
def ask_decisions(request: HttpRequest, topic: Topic) -> HttpResponse:
    back, shown_at = address("curate:keywords", topic), address("curate:proposals", topic)
    title = "Finding keywords in your decisions"
    return redirect(jobs.start(topic, from_decisions, title, user=request.user, back=back, shown_at=shown_at))


@topic_page()
@require_POST
def ask_finds(request: HttpRequest, topic: Topic) -> HttpResponse:
    back, shown_at = address("curate:keywords", topic), address("curate:proposals", topic)
    title = "Finding keywords in the finds"
    return redirect(jobs.start(topic, from_finds, title, user=request.user, back=back, shown_at=shown_at))


@topic_page()
def proposals_page(request: HttpRequest, topic: Topic) -> HttpResponse:
    job = next(filter(None, (finished_job(request, topic, one) for one in PROPOSERS)), None)
    if not job:
        messages.warning(request, "Those proposals are no longer kept. Ask for them again.")
        return redirect(address("curate:keywords", topic))
    proposals = job.result["keywords"]
    if request.method == "POST":
        chosen = {number: proposals[number] for number in ticked(request) if number < len(proposals)}
        is_core = {number: request.POST.get(f"role-{number}") == Role.CORE for number in chosen}
        terms = [Term(one["text"], Role.CORE if is_core[number] else Role.SUBJECT) for number, one in chosen.items()]
        added = add_keywords(topic, terms)
        tell_changed(request, topic, " ".join([str(added), *added.problems]))
        # Stay, if there are exclusions still to look at.
        return redirect(request.get_full_path() if job.result.get("exclusions") else address("curate:keywords", topic))
    known = set(topic.keywords.values_list("text", flat=True))
    new = [(number, one) for number, one in enumerate(proposals) if one["text"] not in known]
    return show(
        request,
        topic,
        "curate/proposals.html",
        "Proposed keywords",
        outcome=job,
        proposals=sorted(new, key=lambda row: not row[1].get("is_sure")),
        exclusions=job.result.get("exclusions"),
        sure=sum(one.get("is_sure", False) for _, one in new),
        roles=ROLES,
    )


@topic_page()
@require_POST
def preview_ticked(request: HttpRequest, topic: Topic) -> HttpResponse:
    job = finished_job(request, topic, from_decisions)
    exclusions, numbers = job.result["exclusions"] if job else [], ticked(request)
    if chosen := [(one["kind"], one["pattern"]) for number, one in enumerate(exclusions) if number in numbers]:
        return redirect(start_preview(request, topic, chosen))
    messages.warning(request, "Tick some exclusions first.")
    return redirect(job or address("curate:keywords", topic))
