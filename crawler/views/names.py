"""One spelling for each author and publisher: proposals, merging by hand, and the merges that are in force."""

import heapq
import json
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlencode

from catalog.admin.access import MODERATE, user_of
from catalog.models import Decision, NameField, Topic
from catalog.moderation import names
from catalog.moderation.edits import MAX_LINE_CHARS
from crawler import jobs
from crawler.judging.name_variants.grouping import words_in
from crawler.models import Job
from crawler.services import batches, name_proposals
from crawler.services.name_proposals import Proposal, look_for_variants
from crawler.views.base import show, topic_page
from crawler.views.batches import outcome_for, run

PROPOSALS_PER_PAGE = 20
MAX_FOUND = 100
MAX_SEARCHES = 10  # that semicolons may separate
LISTED_MERGES = 10


class SpellingField(forms.Field):
    """Spellings travel as JSON, since a browser would change their line ends."""

    def to_python(self, value: Any) -> Any:
        try:
            spelling = json.loads(value) if value else ""
            if isinstance(spelling, str) and len(spelling.encode()) <= 4 * MAX_LINE_CHARS and "\0" not in spelling:
                return spelling
        except (ValueError, RecursionError):
            pass
        raise forms.ValidationError("That is not a name.")


class SpellingsField(SpellingField):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[str]:
        if len(value or ()) > names.MAX_SPELLINGS:
            raise forms.ValidationError(f"Tick at most {names.MAX_SPELLINGS} spellings at a time.")
        return list(dict.fromkeys(filter(None, map(super().to_python, value or ()))))


class NameMergeForm(forms.Form):
    spellings = SpellingsField(error_messages={"required": "Tick the spellings to merge."})
    keep = SpellingField(required=False)
    typed = forms.CharField(required=False, max_length=MAX_LINE_CHARS)

    def clean(self) -> None:
        if self.errors:
            return
        self.preferred = " ".join(self.cleaned_data["typed"].split()) or self.cleaned_data["keep"]
        if not self.preferred:
            raise forms.ValidationError("Choose the spelling to keep, or type one.")
        if self.cleaned_data["spellings"] == [self.preferred]:
            raise forms.ValidationError("Tick at least one other spelling.")


@topic_page(MODERATE)
def name_list(request: HttpRequest, topic: Topic) -> HttpResponse:
    field = NameField.PUBLISHER if request.GET.get("field") == NameField.PUBLISHER else NameField.AUTHORS
    if request.method == "POST":
        return _act(request, topic, field)
    search = request.GET.get("q", "").strip()
    is_large = topic.resources.count() > name_proposals.MAX_WITHOUT_A_JOB
    look = jobs.jobs_of(topic, look_for_variants).filter(state=Job.State.DONE).first() if is_large else None
    proposals: list[Proposal] = []
    if search:
        proposals = [found] if (found := _found(topic, field, search)) else []
    elif look:
        proposals = name_proposals.still_open(topic, field, look.result["proposals"][field])
    elif not is_large:
        proposals = name_proposals.find_proposals(topic, field)
    page = Paginator(proposals, PROPOSALS_PER_PAGE).get_page(request.GET.get("page"))
    merges = Decision.objects.filter(pk__in=topic.merged_names.filter(field=field).values("batch")).order_by("-pk")
    return show(
        request,
        topic,
        "curate/names.html",
        "Names",
        field=field,
        fields=NameField.choices,
        search=search,
        page=page,
        groups=[[(name, json.dumps(name), count) for name, count in group] for group in page],
        is_large=is_large,
        look=look,
        merges=merges[:LISTED_MERGES],
        most_found=MAX_FOUND,
        result=outcome_for(request, topic),
    )


def _found(topic: Topic, field: str, search: str) -> Proposal:
    """The commonest spellings that hold all the words of any one search, whatever their accents."""
    searches = [words for part in search.split(";")[:MAX_SEARCHES] if (words := _plain(part).split())]
    counts, _ = names.count_names(topic, field)
    plain = ((name, _plain(name)) for name in counts)
    found = (name for name, text in plain if any(all(word in text for word in words) for words in searches))
    return [(name, counts[name]) for name in heapq.nsmallest(MAX_FOUND, found, key=lambda n: (-counts[n], n))]


def _plain(text: str) -> str:
    return " ".join(words_in(text)).casefold()


def _act(request: HttpRequest, topic: Topic, field: str) -> HttpResponse:
    kept = {name: value for name in ("q", "page") if (value := request.GET.get(name))}
    back = f"{request.path}?{urlencode({'field': field} | kept)}"
    if "look" in request.POST:
        return redirect(jobs.start(topic, look_for_variants, "Comparing names", user=request.user, shown_at=back))
    try:
        if "dismiss" in request.POST:
            topic.distinct_names.create(field=field, spellings=SpellingsField().clean(request.POST.getlist("proposed")))
            messages.success(request, "These will not be proposed together again.")
            return redirect(back)
        if not (form := NameMergeForm(request.POST)).is_valid():
            raise forms.ValidationError([error for errors in form.errors.as_data().values() for error in errors])
    except forms.ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect(back)
    others = [spelling for spelling in form.cleaned_data["spellings"] if spelling != form.preferred]
    batch = names.begin_merge(topic, field, others, form.preferred, user_of(request))
    ids = names.resources_naming(topic, field, others)
    return run(request, batches.merge_names, batch, len(ids), back, ids=ids)
