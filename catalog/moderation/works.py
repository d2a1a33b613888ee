"""A larger work and its parts, which a moderator reviews together.

One card leads: the work's own while that is in the queue, and otherwise its first part's. Each part gets a decision
of its own, which follows the lead's and is undone with it.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from catalog.models import Decision, Resource
from catalog.moderation.decisions import Conflict, decide, verdict
from catalog.moderation.edits import AUTHOR_FIELDS, CATEGORY_FIELDS, Edits, field
from catalog.moderation.snapshots import Snapshot

MAX_SHOWN_PARTS = 100  # the rest get a card of their own afterwards
# An edit to one of a group reaches the parts that had the same value in the first of the group.
SHARED_FIELDS = (AUTHOR_FIELDS, ("publisher",), ("published",), CATEGORY_FIELDS)


def work_of(part: Resource) -> Resource | None:
    """None also if the larger work is not a resource."""
    if part.part_of_key is None:
        return None
    works = Resource.objects.filter(addresses__topic=part.topic_id, addresses__key=part.part_of_key)
    return works.exclude(pk=part.pk).first()


def parts_of(work: Resource) -> QuerySet[Resource]:
    """Of any status, in the order of the work's contents."""
    return _parts_at(work, list(work.addresses.values_list("key", flat=True))).exclude(pk=work.pk)


def lead_of(resource: Resource) -> Resource:
    """The resource on whose card this one is reviewed."""
    if not _is_queued(resource):
        return resource
    climbed = [resource]
    while (work := work_of(climbed[-1])) and _is_queued(work) and work not in climbed:
        climbed.append(work)
    top = climbed[-1]
    if work in climbed or top.part_of_key is None:
        return top
    return _queued(_parts_at(top, [top.part_of_key])).first() or top


def reviewed_with(lead: Resource) -> QuerySet[Resource]:
    """Its parts that are in the queue. If it has none, the other parts of the work that it belongs to."""
    if not _is_queued(lead):
        return Resource.objects.none()
    own = _queued(parts_of(lead))
    if lead.part_of_key is None or own.exists():
        return own
    return _queued(_parts_at(lead, [lead.part_of_key])).exclude(pk=lead.pk)


def decide_parts(decision: Decision, lead: Resource, parts: Iterable[Snapshot], user: User | None) -> int:
    """Give the parts the lead's verdict and shared edits, and say how many got it. One that has changed is left."""
    done = 0
    for shown in parts:
        with suppress(Conflict), transaction.atomic():
            part = shown.restore() if lead.status == Resource.Status.APPROVED else _unless_decided(shown)
            changes, edits = verdict(lead.status, lead.rejection), shared_edits(decision, lead, part)
            decide(part, user, decision.action, changes, edits, f"With “{lead}”.", follows=decision)
            done += 1
    return done


def edit_parts(decision: Decision, lead: Resource, parts: Iterable[Snapshot], user: User | None) -> int:
    """Give the parts only the shared edits, and say how many changed."""
    done = 0
    for shown in parts:
        with suppress(Conflict), transaction.atomic():
            part = _unless_decided(shown)
            if edits := shared_edits(decision, lead, part):
                decide(part, user, Decision.Action.EDIT, {}, edits, f"With “{lead}”.", follows=decision)
                done += 1
    return done


def shared_edits(decision: Decision, lead: Resource, part: Resource) -> Edits:
    """What a decision changed in the lead, where the part had the same value."""
    edits: dict[str, Any] = {}
    for names in SHARED_FIELDS:
        columns = [field(name).attname for name in names]
        former = decision.before.get(columns[0], getattr(lead, columns[0]))
        if decision.after.keys() & columns and getattr(part, columns[0]) == former:
            edits |= {name: getattr(lead, name) for name in names}
    is_its_own_part = part.part_of_key != lead.part_of_key
    if is_its_own_part and part.part_of_url and lead.title and decision.before.get("title") == part.part_of_title:
        edits["part_of_title"] = lead.title
    return edits


def _unless_decided(shown: Snapshot) -> Resource:
    if part := Resource.objects.select_for_update().filter(pk=shown.pk, version=shown.version).first():
        return part
    raise Conflict("Someone else changed it while you had it open.")


def _parts_at(resource: Resource, keys: list[int]) -> QuerySet[Resource]:
    # By way of their ids, or the database would rather read the topic's whole queue than use the index of keys.
    ids = Resource.objects.filter(part_of_key__in=keys).values("pk")
    return Resource.objects.filter(pk__in=ids, topic=resource.topic_id).order_by("part_position", "pk")


def _queued(resources: QuerySet[Resource]) -> QuerySet[Resource]:
    return resources.filter(status=Resource.Status.PENDING, aside="")


def _is_queued(resource: Resource) -> bool:
    return resource.status == Resource.Status.PENDING and not resource.aside
