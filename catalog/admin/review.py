"""The review screen. Its script asks for a few cards ahead, and sends each decision as it shows the next card."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.core.exceptions import BadRequest
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import path
from django.views.decorators.http import require_POST

from catalog.admin.access import for_moderators
from catalog.admin.cards import card, empty_card
from catalog.admin.forms import ReviewForm
from catalog.admin.history import summary_of
from catalog.admin.verdicts import VERDICTS, after_undoing
from catalog.models import Decision, Resource, Topic
from catalog.moderation import assignments, decisions, merge
from catalog.moderation.decisions import Conflict
from catalog.moderation.queue import flagged

MAX_SEEN = 2000  # the script forgets the oldest before it has more
MAX_HELD = 200  # a hand is a few cards, and grows only by undoing
SKIP, MERGE = "skip", "merge"


def topics(request: HttpRequest, user: User) -> HttpResponse:
    queues = [(topic, _waiting(topic)) for topic in Topic.objects.defer("logo")]
    if len(queues) == 1:
        return redirect("admin:review", queues[0][0].slug)
    context = {"title": "Review", "queues": queues}
    return render(request, "moderating/topics.html", admin.site.each_context(request) | context)


def screen(request: HttpRequest, user: User, slug: str) -> HttpResponse:
    topic = _topic(slug)
    context = {
        "title": f"Review {topic}",
        "topic": topic,
        "flagged": flagged(topic).count(),
        "verdicts": [verdict for verdict in VERDICTS.values() if verdict.key],
        "is_nav_sidebar_enabled": False,
    }
    return render(request, "moderating/review.html", admin.site.each_context(request) | context)


@require_POST
def next_card(request: HttpRequest, user: User, slug: str) -> HttpResponse:
    topic = _topic(slug)
    if resource := assignments.claim_next(topic, user, _ids(request, "seen", MAX_SEEN)):
        resource.topic = topic
        return _reply(topic, card=card(request, resource))
    return _reply(topic, empty=render_to_string("moderating/empty.html", empty_card(topic, user), request))


@require_POST
def hold(request: HttpRequest, user: User, slug: str) -> HttpResponse:
    """Renew the claims on the cards in hand, or give them up."""
    assignments.release(_ids(request, "release", MAX_HELD), user)
    return JsonResponse({"held": assignments.hold(_ids(request, "hold", MAX_HELD), user)})


@require_POST
def decide(request: HttpRequest, user: User, slug: str, pk: int) -> HttpResponse:
    topic, choice = _topic(slug), request.POST.get("verdict", "")
    if choice not in (SKIP, MERGE, *VERDICTS):
        raise BadRequest("There is no such verdict.")
    try:
        with transaction.atomic():
            resource = topic.resources.select_for_update().filter(pk=pk).first()
            if resource is None:
                raise Conflict("It has been deleted.")
            if choice != SKIP:
                _refuse_if_decided(resource, request.POST.get("version"))
            form = ReviewForm(request.POST, instance=resource)
            is_sound = (choice == SKIP and not _edits_in(form)) or form.is_valid()
        if not is_sound:
            return _reply(topic, 422, card=card(request, topic.resources.get(pk=pk), form))
        decision, done = _carry_out(request, user, choice, form)
    except Conflict as conflict:
        return _reply(topic, 409, message=str(conflict))
    return _reply(topic, decision=decision and decision.pk, message=done)


@require_POST
def go_back(request: HttpRequest, user: User, slug: str, pk: int) -> HttpResponse:
    """Undo a decision, or a skip, and claim its resource again."""
    topic = _topic(slug)
    decision = topic.decisions.filter(resource=pk, pk__in=_ids(request, "decision", 1)).first()
    try:
        with transaction.atomic():
            if decision:
                decisions.undo(decision, user)
            if not assignments.hold(list(topic.resources.filter(pk=pk).values_list("pk", flat=True)), user):
                raise Conflict("Another moderator has taken it since.")
    except Conflict as conflict:
        return _reply(topic, 409, message=str(conflict))
    if decision:
        after_undoing(decision)
    resource = topic.resources.get(pk=pk)
    return _reply(topic, card=card(request, resource), version=resource.version)


def _edits_in(form: ReviewForm) -> bool:
    return bool(set(form.changed_data) - {"version"})


def _refuse_if_decided(resource: Resource, version_seen: str | None) -> None:
    is_settled = resource.status != Resource.Status.PENDING and not resource.flag
    if is_settled and str(resource.version) != version_seen:
        latest = resource.decisions.order_by("pk").last()
        raise Conflict(
            f"It was decided while you had it open. {summary_of(latest) if latest else ''}".strip(". ") + "."
        )


def _carry_out(request: HttpRequest, user: User, choice: str, form: ReviewForm) -> tuple[Decision | None, str]:
    resource = form.instance
    if choice == SKIP:
        if _edits_in(form):
            decisions.edit(resource, user, form.edits())
        assignments.release([resource.pk], user)
        return None, "Saved and skipped" if _edits_in(form) else "Skipped"
    if choice == MERGE:
        keeper = Resource.objects.filter(pk__in=_ids(request, "keeper", 1)).first()
        if keeper is None:
            raise Conflict("The other resource has been deleted.")
        return merge.merge(resource, keeper, user), "Merged"
    verdict = VERDICTS[choice]
    return verdict.give(resource, user, form.edits(approving=choice == "approve")), verdict.done


def _topic(slug: str) -> Topic:
    return get_object_or_404(Topic.objects.defer("logo"), slug=slug)


def _waiting(topic: Topic) -> int:
    return Resource.objects.queued().filter(topic=topic).count()


def _reply(topic: Topic, status: int = 200, **content: Any) -> HttpResponse:
    return JsonResponse(content | {"waiting": _waiting(topic)}, status=status)


def _ids(request: HttpRequest, name: str, most: int) -> list[int]:
    words = request.POST.get(name, "").split()
    if len(words) > most or not all(word.isascii() and word.isdigit() and len(word) < 19 for word in words):
        raise BadRequest(f"“{name}” takes at most {most} ids.")
    return list(map(int, words))


urlpatterns = [
    path("review/", for_moderators(topics), name="review-topics"),
    path("review/<slug:slug>/", for_moderators(screen), name="review"),
    path("review/<slug:slug>/next/", for_moderators(next_card), name="review-next"),
    path("review/<slug:slug>/hold/", for_moderators(hold), name="review-hold"),
    path("review/<slug:slug>/<int:pk>/", for_moderators(decide), name="review-decide"),
    path("review/<slug:slug>/<int:pk>/back/", for_moderators(go_back), name="review-back"),
]
