"""Gives each moderator items of their own. A claim runs out by itself, so a closed laptop holds nothing for long."""

from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta
from itertools import chain

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from catalog.models import Flag, Resource, Topic
from catalog.moderation.queue import flagged, in_review_order
from catalog.moderation.queue_order import SITE_MEMORY
from catalog.moderation.works import lead_of, reviewed_with

CLAIM_TIME = timedelta(minutes=10)
FLAGGED_EVERY = 4  # turns


def claim_next(topic: Topic, user: User, seen: Sequence[int] = ()) -> Resource | None:
    """The next item that nobody else holds. `seen` is what this sitting has been given so far, in order.

    A part gives way to its work, and waits while any of that work is on another card.
    """
    passed = {*seen, *held_by_others(topic, user).values_list("pk", flat=True)}
    recent = seen[-SITE_MEMORY:]
    sites = dict(Resource.objects.filter(pk__in=recent).values_list("pk", "site"))
    queue = in_review_order(topic, Resource.objects.exclude(pk__in=passed), [sites.get(pk, "") for pk in seen])
    second_looks = _flagged_ids(topic, passed)
    is_flagged_turn = len(seen) % FLAGGED_EVERY == 1
    for pk in chain(second_looks, queue) if is_flagged_turn else chain(queue, second_looks):
        if pk in passed or not (item := Resource.objects.filter(pk=pk).first()):
            continue
        lead = lead_of(item)
        together = {lead.pk, *reviewed_with(lead)}
        if passed.isdisjoint(together) and hold([lead.pk], user):
            return Resource.objects.filter(pk=lead.pk).first()
        passed |= together
    return None


def hold(ids: Collection[int], user: User) -> list[int]:
    """Take or renew claims, and say which were had. The UPDATE's own condition settles any race."""
    now = timezone.now()
    is_flagged = Exists(Flag.objects.open().filter(resource=OuterRef("pk")))
    undecided = Q(status=Resource.Status.PENDING) | Q(is_flagged, status=Resource.Status.APPROVED)
    free = Q(claimed_by=None) | Q(claimed_by=user) | Q(claimed_until__lte=now)
    open_to_user = Resource.objects.filter(undecided, free, pk__in=ids)
    open_to_user.update(claimed_by=user, claimed_until=now + CLAIM_TIME)
    held = set(open_to_user.filter(claimed_by=user).values_list("pk", flat=True))
    return [pk for pk in ids if pk in held]


def release(ids: Collection[int], user: User) -> None:
    Resource.objects.filter(pk__in=ids, claimed_by=user).update(claimed_by=None, claimed_until=None)


def held_by_others(topic: Topic, user: User) -> QuerySet[Resource]:
    # By way of the users, since that column has an index and almost every row lacks a value in it.
    holders = User.objects.exclude(pk=user.pk).values_list("pk", flat=True)
    return Resource.objects.filter(claimed_by__in=list(holders), claimed_until__gt=timezone.now(), topic=topic)


def _flagged_ids(topic: Topic, passed: Collection[int]) -> Iterator[int]:
    """A generator, so that the query runs only if its turn comes."""
    yield from flagged(topic).exclude(pk__in=passed).order_by("pk").values_list("pk", flat=True)
