"""The actions of the list of all topics' resources."""

from collections.abc import Callable
from itertools import groupby
from operator import itemgetter
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ActionForm
from django.db.models import Max, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from catalog.admin.access import user_of
from catalog.admin.verdicts import VerdictAction
from catalog.models import Decision, Resource
from catalog.moderation import batches
from catalog.moderation.batches import BatchOutcome
from catalog.moderation.decisions import Conflict
from catalog.moderation.selection import NOT_AS_LISTED, is_among

MAX_DECIDED_AT_ONCE = 2000
MAX_MERGED_AT_ONCE = 20
MAX_SKIPS_IN_A_MESSAGE = 5


def _latest_decision() -> int:
    return Decision.objects.aggregate(latest=Max("pk"))["latest"] or 0


class DatedActionForm(ActionForm):
    """Remembers how far the record of decisions went when its list was drawn, so that “Select all” cannot grow."""

    as_of = forms.IntegerField(
        label="", widget=forms.HiddenInput, initial=_latest_decision, required=False, min_value=0, max_value=2**62
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["as_of"].show_hidden_initial = False


class ListedActionForm(ActionForm):
    """Remembers which resources its list held when it was drawn, and how each was then. It holds their digests."""

    as_of = forms.CharField(label="", widget=forms.HiddenInput, required=False)


def action_for(verdict: VerdictAction) -> Callable[..., None]:
    @admin.action(description=verdict.label, permissions=["change"])
    def give(model_admin: Any, request: HttpRequest, queryset: QuerySet[Resource]) -> None:
        chosen = list(queryset.values_list("topic", "pk")[: MAX_DECIDED_AT_ONCE + 1])
        if len(chosen) > MAX_DECIDED_AT_ONCE:
            messages.error(request, f"Choose at most {MAX_DECIDED_AT_ONCE:,} at a time. Nothing was changed.")
            return
        seen = set(request.POST["as_of"].split()) if "as_of" in request.POST else None
        user = user_of(request)

        def change(resource: Resource) -> Decision:
            if seen is not None and not is_among(resource, seen):
                raise Conflict(NOT_AS_LISTED)
            return verdict.give(resource, user, {})

        for topic_id, rows in groupby(sorted(chosen), itemgetter(0)):
            batch = batches.begin(topic_id, user, verdict.label)
            tell(request, batches.carry_out(batch, [pk for _, pk in rows], change), verdict.done)
            batches.drop_if_empty(batch)

    give.__name__ = verdict.name
    return give


def tell(request: HttpRequest, outcome: BatchOutcome, done_as: str) -> None:
    words = " ".join([outcome.summary(done_as), *outcome.problems(MAX_SKIPS_IN_A_MESSAGE)])
    messages.add_message(request, messages.WARNING if outcome.skipped else messages.SUCCESS, words)


@admin.action(description="Merge into one…", permissions=["change"])
def merge(model_admin: Any, request: HttpRequest, queryset: QuerySet[Resource]) -> HttpResponse | None:
    ids = queryset.values_list("pk", flat=True)[: MAX_MERGED_AT_ONCE + 1]
    if not 2 <= len(ids) <= MAX_MERGED_AT_ONCE:
        messages.error(request, f"Choose from 2 to {MAX_MERGED_AT_ONCE} resources to merge.")
        return None
    return redirect(reverse("admin:merge", query=[("resource", pk) for pk in ids]))
