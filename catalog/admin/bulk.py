"""The actions of the list of resources."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ActionForm
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse

from catalog.admin.access import user_of
from catalog.admin.verdicts import VerdictAction
from catalog.models import Decision, Resource
from catalog.moderation.decisions import Conflict
from catalog.moderation.snapshots import digests

MAX_DECIDED_AT_ONCE = 2000
MAX_MERGED_AT_ONCE = 20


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
        chosen = list(queryset.values_list("pk", flat=True)[: MAX_DECIDED_AT_ONCE + 1])
        if len(chosen) > MAX_DECIDED_AT_ONCE:
            messages.error(request, f"Choose at most {MAX_DECIDED_AT_ONCE:,} at a time. Nothing was changed.")
            return
        seen = set(request.POST["as_of"].split()) if "as_of" in request.POST else None
        done = sum(_give_if_unchanged(verdict, pk, user_of(request), seen) for pk in chosen)
        if done:
            messages.success(request, f"{verdict.done}: {done:,} resource{pluralize(done)}.")
        if left := len(chosen) - done:
            cause = "merged into another, or found or changed after this list was shown"
            messages.warning(request, f"Left alone: {left:,} resource{pluralize(left)} {cause}.")

    give.__name__ = verdict.name
    return give


def _give_if_unchanged(verdict: VerdictAction, pk: int, user: User, seen: set[str] | None) -> bool:
    with suppress(Conflict), transaction.atomic():
        resource = Resource.objects.select_for_update().filter(pk=pk).first()
        if resource and (seen is None or seen.issuperset(digests([pk]))):
            verdict.give(resource, user, {})
            return True
    return False


@admin.action(description="Merge into one…", permissions=["change"])
def merge(model_admin: Any, request: HttpRequest, queryset: QuerySet[Resource]) -> HttpResponse | None:
    ids = queryset.values_list("pk", flat=True)[: MAX_MERGED_AT_ONCE + 1]
    if not 2 <= len(ids) <= MAX_MERGED_AT_ONCE:
        messages.error(request, f"Choose from 2 to {MAX_MERGED_AT_ONCE} resources to merge.")
        return None
    return redirect(reverse("admin:merge", query=[("resource", pk) for pk in ids]))
