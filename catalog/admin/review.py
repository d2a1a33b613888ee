"""The review screen. Its script asks for a few cards ahead, and sends each decision as it shows the next card."""

from copy import copy
from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.core.exceptions import BadRequest
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import path
from django.utils.text import Truncator
from django.views.decorators.http import require_POST, require_safe

from catalog.admin.access import for_moderators, user_of
from catalog.admin.cards import card, catch_up, empty_card
from catalog.admin.corrections import offers_after
from catalog.admin.forms import CardForm
from catalog.admin.history import news_of
from catalog.admin.review_actions import ReviewOutcome, carry_out
from catalog.admin.verdicts import MERGE, SKIP, VERDICTS, after_undoing
from catalog.models import Decision, Resource, Thumbnail, Topic
from catalog.moderation import assignments, decisions
from catalog.moderation.chances import outlook
from catalog.moderation.decisions import Conflict
from catalog.moderation.queue import flagged
from catalog.moderation.snapshots import standing_of, version_in

MAX_SEEN = 2000  # the script forgets the oldest before it has more
MAX_HELD = 2000  # a hand is a few cards with their parts, and grows only by undoing


def topics(request: HttpRequest, user: User) -> HttpResponse:
    queues = [(topic, _waiting(topic)) for topic in Topic.objects.defer("logo")]
    if len(queues) == 1:
        return redirect("admin:review", queues[0][0].slug)
    context = {"title": "Review", "queues": queues}
    return render(request, "moderating/topics.html", admin.site.each_context(request) | context)


def screen(request: HttpRequest, user: User, slug: str) -> HttpResponse:
    get_token(request)  # sets the cookie, from which the script takes the token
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
        catch_up([resource], user)
        resource.topic = topic
        return _reply(topic, card=card(request, resource), outlook=outlook(topic))
    return _reply(topic, empty=render_to_string("moderating/empty.html", empty_card(topic, user), request))


@require_POST
def hold(request: HttpRequest, user: User, slug: str) -> HttpResponse:
    """Renew the claims on the cards in hand, or give them up, and say what has happened to the resources on them."""
    assignments.release(_ids(request, "release", MAX_HELD), user)
    held = assignments.hold(_ids(request, "hold", MAX_HELD), user)
    ids = _ids(request, "watch", MAX_HELD)
    current = Resource.objects.prefetch_related("flags").in_bulk(ids)
    news = {
        seen: _news(current.get(pk), seen)
        for pk, seen in zip(ids, request.POST.get("standings", "").split(), strict=False)
        if pk not in current or standing_of(current[pk]) != seen
    }
    return JsonResponse({"held": held, "news": news})


@require_POST
def decide(request: HttpRequest, user: User, slug: str, pk: int) -> HttpResponse:
    topic, choice = _topic(slug), request.POST.get("verdict", "")
    if choice not in (SKIP, MERGE, *VERDICTS):
        raise BadRequest("There is no such verdict.")
    try:
        with transaction.atomic():
            resource = _locked(topic, pk)
            if _already_saved(request, user, pk):
                raise Conflict("It has been saved already.")
            if choice != SKIP:
                _refuse_if_decided(resource, request.POST.get("version"))
            form = CardForm(request.POST, instance=copy(resource))
            is_sound = (choice == SKIP and not form.edited_names()) or form.is_valid()
        if not is_sound:
            return _reply(topic, 422, card=card(request, resource, form))
        outcome = carry_out(choice, resource, user, form)
    except Conflict as conflict:
        if not (saved := _already_saved(request, user, pk)):
            return _reply(topic, 409, message=str(conflict))
        outcome = ReviewOutcome(saved, saved.get_action_display())
    return _reply_to(request, topic, outcome)


@require_POST
def go_back(request: HttpRequest, user: User, slug: str, pk: int) -> HttpResponse:
    """Undo the decision that is named, if any. Then claim the resource again, and draw it with the edits sent."""
    topic = _topic(slug)
    decision = topic.decisions.filter(resource=pk, pk__in=_ids(request, "decision", 1)).first()
    try:
        with transaction.atomic():
            if decision and not hasattr(decision, "undone_by"):  # or else the first reply was lost
                decisions.undo(decision, user)
            if not assignments.hold([pk], user):
                _refuse_if_decided(_locked(topic, pk), None)
                raise Conflict("Another moderator has taken it.")
    except Conflict as conflict:
        return _reply(topic, 409, message=str(conflict))
    left = 0
    if decision:
        left = decisions.undo_followers(decision, user)
        after_undoing(decision)
    resource = topic.resources.get(pk=pk)
    message = f"Undone, except for {left} that changed since" if left else "Undone"
    return _reply(
        topic, card=card(request, resource, _redrawn(request, resource)), version=resource.version, message=message
    )


@require_safe
def first_page(request: HttpRequest, user: User, slug: str, pk: int) -> HttpResponse:
    thumbnail = get_object_or_404(Thumbnail, resource=pk, resource__topic__slug=slug)
    return HttpResponse(bytes(thumbnail.image), "image/jpeg")


def _redrawn(request: HttpRequest, resource: Resource) -> CardForm | None:
    if "shown" not in request.POST:
        return None
    sent = CardForm(request.POST, instance=resource)
    warnings = sent.bring_up_to_date(resource)
    form = CardForm(sent.data, instance=copy(resource))
    form.changed_meanwhile = sent.changed_meanwhile
    with transaction.atomic():
        form.full_clean()
    for warning in warnings:
        form.add_error(None, warning)
    return form


def _locked(topic: Topic, pk: int) -> Resource:
    if resource := topic.resources.select_for_update().filter(pk=pk).first():
        return resource
    raise Conflict("It has been deleted.")


def _already_saved(request: HttpRequest, user: User, pk: int) -> Decision | None:
    """The script marks a request that it sends again because no reply came. The first may have arrived."""
    resource = Resource.objects.filter(pk=pk).first() if "again" in request.POST else None
    if resource is None or request.POST.get("version") != str(resource.version - 1):
        return None
    latest = resource.decisions.order_by("pk").last()
    return latest if latest and latest.user == user else None


def _refuse_if_decided(resource: Resource, version_seen: str | None) -> None:
    is_settled = resource.status != Resource.Status.PENDING and not resource.flag
    if is_settled and str(resource.version) != version_seen:
        raise Conflict(f"It was decided while you had it open. {news_of(resource, version_seen)}")


def _news(resource: Resource | None, standing_seen: str) -> str:
    if resource is None:
        return "A resource on this card has been deleted."
    return f"“{Truncator(str(resource)).chars(70)}”: {news_of(resource, version_in(standing_seen))}"


def _reply_to(request: HttpRequest, topic: Topic, outcome: ReviewOutcome) -> HttpResponse:
    decision = outcome.decision
    context = {"topic": topic, "decision": decision, "offers": offers_after(decision, user_of(request))}
    offers = render_to_string("moderating/parts/offers.html", context).strip()
    # Going back to a skipped card keeps the edits that the skip saved.
    undoable = decision.pk if decision and decision.action != Decision.Action.EDIT else None
    return _reply(topic, decision=undoable, message=outcome.message, offers=offers)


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
    path("review/<slug:slug>/<int:pk>/first-page.jpg", for_moderators(first_page), name="review-first-page"),
]
