"""Offering a correction for a whole site, and the page that lists those in force."""

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path
from django.views.decorators.http import require_POST

from catalog.admin.access import for_moderators
from catalog.models import Correction, Decision, Topic
from catalog.moderation import corrections

CORRECTIONS_PER_PAGE = 50


def offers_after(decision: Decision | None, user: User) -> list[tuple[Correction, int]]:
    """Each correction that would repeat the decision's edits, and how many finds it would change now."""
    suggested = corrections.suggested_by(decision) if decision else []
    return [(correction, corrections.count_matches(correction, user)) for correction in suggested]


def listing(request: HttpRequest, user: User, slug: str) -> HttpResponse:
    topic = get_object_or_404(Topic.objects.defer("logo"), slug=slug)
    rows = topic.corrections.annotate(
        changed=Count("decisions", filter=~Q(decisions__action=Decision.Action.BATCH))
    ).order_by("-pk")
    page = Paginator(rows, CORRECTIONS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"title": "Corrections", "topic": topic, "page": page}
    return render(request, "moderating/corrections.html", admin.site.each_context(request) | context)


@require_POST
def spread(request: HttpRequest, user: User, slug: str, pk: int, name: str) -> HttpResponse:
    """Accept the offer that a decision led to."""
    decision = get_object_or_404(Decision, topic__slug=slug, pk=pk)
    correction = next((each for each in corrections.suggested_by(decision) if each.field == name), None)
    if correction is None:
        return _answer(request, slug, "That correction is in force already, or your edit has been undone.")
    done = corrections.spread(correction, user)
    message = f"Corrected {done:,} find{pluralize(done)} from {correction.site}. Later ones will be corrected too."
    return _answer(request, slug, message, correction=correction.pk)


@require_POST
def remove(request: HttpRequest, user: User, slug: str, pk: int) -> HttpResponse:
    correction = Correction.objects.filter(topic__slug=slug, pk=pk).first()
    if correction is None:
        return _answer(request, slug, "That correction has been removed already.")
    if "undo" not in request.POST:
        correction.delete()
        return _answer(request, slug, "Removed the correction. The finds that it changed stay as they are.")
    done, left = corrections.take_back(correction, user)
    message = f"Removed the correction, and put back {done:,} find{pluralize(done)}."
    if left:
        message += f" Left alone: {left:,} changed or decided since."
    return _answer(request, slug, message)


def _answer(request: HttpRequest, slug: str, message: str, **content: int) -> HttpResponse:
    """The review screen asks for JSON, and a form for a page."""
    if not request.accepts("text/html"):
        return JsonResponse({"message": message, **content})
    messages.success(request, message)
    return redirect("admin:review-corrections", slug)


urlpatterns = [
    path("review/<slug:slug>/corrections/", for_moderators(listing), name="review-corrections"),
    path("review/<slug:slug>/corrections/<int:pk>/remove/", for_moderators(remove), name="review-remove-correction"),
    path("review/<slug:slug>/spread/<int:pk>/<str:name>/", for_moderators(spread), name="review-spread"),
]
