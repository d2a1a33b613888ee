"""The record of decisions, which can be read and undone but never changed."""

from collections import Counter
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.views.main import ChangeList
from django.contrib.auth.models import User
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.text import Truncator
from django.views.decorators.http import require_POST

from catalog.admin.access import MODERATE, for_moderators, user_of
from catalog.admin.bulk import MAX_DECIDED_AT_ONCE, DatedActionForm, tell
from catalog.admin.history import changes_in, edited_in
from catalog.admin.verdicts import after_undoing
from catalog.models import Decision
from catalog.moderation import decisions
from catalog.moderation.decisions import Conflict
from catalog.moderation.undo_batch import in_force, undo_batch


class DecisionList(ChangeList):
    def get_queryset(self, request: HttpRequest, exclude_parameters: Any = None) -> QuerySet[Decision]:
        """A batch is one entry. The decisions within it are listed for whoever asks for such decisions."""
        decisions: QuerySet[Decision] = super().get_queryset(request, exclude_parameters)
        if "correction__id__exact" in self.params:
            return decisions.exclude(action=Decision.Action.BATCH)
        if self.query or "action__exact" in self.params:
            return decisions
        return decisions.exclude(follows__action__in=Decision.BATCHES)

    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        batches = {decision.pk: decision for decision in self.result_list if decision.is_batch}
        followers = Decision.objects.filter(follows__in=batches).order_by().values_list("follows")
        sizes = dict(followers.annotate(Count("pk")))
        for pk, batch in batches.items():
            batch.size = sizes.get(pk, 0)


@admin.register(Decision)
class DecisionAdmin(admin.ModelAdmin[Decision]):
    list_display = ["when", "subject", "what", "by", "edited"]
    list_display_links = ["when", "subject"]
    list_filter = ["topic", "action", ("at", admin.DateFieldListFilter), "user"]
    list_per_page = 50
    search_fields = ["resource__title", "resource__url", "who", "why"]
    search_help_text = "Words of a title, a part of an address or a moderator's name."
    ordering = ["-pk"]
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    actions = ["undo_all"]
    action_form = DatedActionForm

    class Media:
        css = {"all": ["moderating/moderating.css"]}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Decision]:
        return super().get_queryset(request).prefetch_related("resource", "undone_by")

    def get_changelist(self, request: HttpRequest, **options: Any) -> type[ChangeList]:
        return DecisionList

    def get_urls(self) -> list[URLPattern]:
        return [path("<int:pk>/undo/", for_moderators(undo), name="undo"), *super().get_urls()]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Decision | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Decision | None = None) -> bool:
        return False

    def has_undo_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(MODERATE)

    @admin.display(description="When", ordering="pk")
    def when(self, decision: Decision) -> Any:
        return decision.at

    @admin.display(description="Resource")
    def subject(self, decision: Decision) -> str:
        if (size := getattr(decision, "size", None)) is not None:
            return f"{size:,} resource{pluralize(size)}"
        return Truncator(str(decision.resource or "A deleted resource")).chars(100)

    @admin.display(description="Decision")
    def what(self, decision: Decision) -> str:
        why = f": {decision.why}" if decision.why else ""
        undone = " (undone)" if hasattr(decision, "undone_by") else ""
        return Truncator(decision.get_action_display() + why).chars(80) + undone

    @admin.display(description="By")
    def by(self, decision: Decision) -> str:
        return decision.who or ("An earlier merge" if decision.action == Decision.Action.RESPELL else "A command")

    @admin.display(description="Fields changed")
    def edited(self, decision: Decision) -> str:
        return edited_in(decision)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **options: Any) -> Any:
        decision = options["obj"]
        if decision.is_batch:
            return redirect(_page_of(decision))
        context |= {
            "title": str(decision),
            "subtitle": None,
            "decision": decision,
            "changes": changes_in(decision, decision.topic.categories.all()),
            "obstacle": decisions.obstacle_to_undoing(decision),
        }
        return render(request, "moderating/decision.html", context)

    @admin.action(description="Undo", permissions=["undo"])
    def undo_all(self, request: HttpRequest, queryset: QuerySet[Decision]) -> None:
        form = DatedActionForm(request.POST)
        form.full_clean()
        if (as_of := form.cleaned_data.get("as_of")) is not None:
            queryset = queryset.filter(pk__lte=as_of)
        chosen = list(queryset.order_by("-pk")[: MAX_DECIDED_AT_ONCE + 1])
        if len(chosen) > MAX_DECIDED_AT_ONCE:
            messages.error(request, f"Choose at most {MAX_DECIDED_AT_ONCE:,} at a time. Nothing was undone.")
        else:
            _undo_each(request, user_of(request), chosen)


@require_POST
def undo(request: HttpRequest, user: User, pk: int) -> HttpResponse:
    decision = get_object_or_404(Decision, pk=pk)
    _undo_each(request, user, [decision])
    if decision.is_batch:
        return redirect(_page_of(decision))
    if decision.resource_id:
        return redirect("admin:catalog_resource_change", decision.resource_id)
    return redirect("admin:catalog_decision_changelist")


def _page_of(batch: Decision) -> str:
    return reverse("curate:batch", args=[batch.topic.slug, batch.undoes_id or batch.pk])


def _undo_batch(request: HttpRequest, user: User, batch: Decision) -> None:
    if in_force(batch).count() > MAX_DECIDED_AT_ONCE:
        words = "“{}” is too large to undo from here. <a href='{}'>Undo it on its own page</a>."
        messages.warning(request, format_html(words, batch.why, _page_of(batch)))
    else:
        tell(request, undo_batch(batch, user, after_each=after_undoing), "Put back")


def _undo_each(request: HttpRequest, user: User, latest_first: list[Decision]) -> None:
    obstacles: Counter[str] = Counter()
    done = 0
    for decision in latest_first:
        if decision.action == Decision.Action.BATCH:
            _undo_batch(request, user, decision)
            continue
        try:
            decisions.undo(decision, user)
        except Conflict as conflict:
            obstacles[str(conflict)] += 1
        else:
            done += 1
            if left := decisions.undo_followers(decision, user):
                obstacles["They came with one that was undone, but a later decision has built on them."] += left
            after_undoing(decision)
    if done:
        messages.success(request, f"Undid {done:,} decision{pluralize(done)}.")
    for obstacle, times in obstacles.most_common(5):
        messages.warning(request, f"Could not undo {times:,} decision{pluralize(times)}. {obstacle}")
