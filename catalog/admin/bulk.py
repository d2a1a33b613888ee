"""The actions of the list of resources."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ActionForm
from django.db.models import Max, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse

from catalog.admin.access import user_of
from catalog.admin.verdicts import VerdictAction
from catalog.models import Decision, Resource
from catalog.moderation.decisions import Conflict

MAX_DECIDED_AT_ONCE = 2000
MAX_MERGED_AT_ONCE = 20


def _latest_decision() -> int:
    return Decision.objects.aggregate(latest=Max("pk"))["latest"] or 0


class DatedActionForm(ActionForm):
    """A list shows no versions, so it remembers how far the record of decisions went when it was drawn."""

    as_of = forms.IntegerField(
        label="", widget=forms.HiddenInput, initial=_latest_decision, required=False, min_value=0, max_value=2**62
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["as_of"].show_hidden_initial = False


def action_for(verdict: VerdictAction) -> Callable[..., None]:
    @admin.action(description=verdict.label, permissions=["change"])
    def give(model_admin: Any, request: HttpRequest, queryset: QuerySet[Resource]) -> None:
        user = user_of(request)
        # Their versions are read before the later decisions are, so that none can slip in between unnoticed.
        chosen = list(queryset.select_related(None).only("title", "url", "version")[: MAX_DECIDED_AT_ONCE + 1])
        if len(chosen) > MAX_DECIDED_AT_ONCE:
            messages.error(request, f"Choose at most {MAX_DECIDED_AT_ONCE:,} at a time. Nothing was changed.")
            return
        form = DatedActionForm(request.POST)
        form.full_clean()
        as_of = form.cleaned_data.get("as_of")
        later = Decision.objects.none() if as_of is None else Decision.objects.filter(pk__gt=as_of).exclude(user=user)
        overtaken = set(later.values_list("resource", flat=True))
        done = 0
        for resource in (each for each in chosen if each.pk not in overtaken):
            try:
                verdict.give(resource, user, {})
            except Conflict:
                continue
            done += 1
        if done:
            messages.success(request, f"{verdict.done}: {done:,} resource{pluralize(done)}.")
        if left := len(chosen) - done:
            cause = "merged into another, or changed by someone else after this list was shown"
            messages.warning(request, f"Left alone: {left:,} resource{pluralize(left)} {cause}.")

    give.__name__ = verdict.name
    return give


@admin.action(description="Merge into one…", permissions=["change"])
def merge(model_admin: Any, request: HttpRequest, queryset: QuerySet[Resource]) -> HttpResponse | None:
    ids = queryset.values_list("pk", flat=True)[: MAX_MERGED_AT_ONCE + 1]
    if not 2 <= len(ids) <= MAX_MERGED_AT_ONCE:
        messages.error(request, f"Choose from 2 to {MAX_MERGED_AT_ONCE} resources to merge.")
        return None
    return redirect(reverse("admin:merge", query=[("resource", pk) for pk in ids]))
