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
from catalog.moderation.snapshots import ResourceSnapshot

MAX_SHOWN_PARTS = 100  # the rest get a card of their own afterwards
# An edit to one of a group reaches the parts that had the same value in the first of the group.
SHARED_FIELDS = (AUTHOR_FIELDS, ("publisher",), ("published",), ("type",), CATEGORY_FIELDS)


def work_of(part: Resource) -> Resource | None:
    """None also if the larger work is not a resource."""
    if part.part_of_key is None:
        return None
    works = Resource.objects.filter(addresses__topic=part.topic_id, addresses__key=part.part_of_key)
    return works.exclude(pk=part.pk).first()


def parts_of(work: Resource) -> QuerySet[Resource]:
    """The first ones, of any status, in the order of the work's contents."""
    ids = [part.pk for part in _parts_at(work.topic_id, _keys_of(work)) if part.pk != work.pk]
    return Resource.objects.filter(pk__in=ids[:MAX_SHOWN_PARTS]).order_by("part_position", "pk")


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
    return Resource.objects.filter(pk__in=_queued_at(top.topic_id, [top.part_of_key])[:1]).first() or top


def reviewed_with(lead: Resource) -> list[int]:
    """The ids of its parts that are in the queue. If it has none, those of the other parts of its own larger work."""
    if not _is_queued(lead):
        return []
    parts = [pk for pk in _queued_at(lead.topic_id, _keys_of(lead)) if pk != lead.pk]
    if parts or lead.part_of_key is None:
        return parts
    return [pk for pk in _queued_at(lead.topic_id, [lead.part_of_key]) if pk != lead.pk]


def decide_parts(decision: Decision, lead: Resource, parts: Iterable[ResourceSnapshot], user: User | None) -> int:
    """Give the parts the lead's verdict and shared edits, and say how many got it. One that has changed is left."""
    done = 0
    for shown in parts:
        with suppress(Conflict), transaction.atomic():
            part = shown.restore() if lead.status == Resource.Status.APPROVED else _unless_decided(shown)
            changes, edits = verdict(lead.status, lead.rejection), shared_edits(decision, lead, part)
            decide(part, user, decision.action, changes, edits, f"With “{lead}”.", follows=decision)
            done += 1
    return done


def edit_parts(decision: Decision, lead: Resource, parts: Iterable[ResourceSnapshot], user: User | None) -> int:
    """Give the parts only the shared edits, and say how many changed."""
    done = 0
    for shown in parts:
        with suppress(Conflict), transaction.atomic():
            part = _unless_decided(shown)
            if edits := shared_edits(decision, lead, part):
                decide(part, user, Decision.Action.EDIT, {}, edits, f"With “{lead}”.", follows=decision)
                done += 1
    return done


def inherit_edits(part: Resource, work: Resource) -> None:
    """Give a waiting part the shared edits that its work got without it, and bring `part` up to date.

    The caller holds the part's claim. What a person has set on the part stays, and each edit is given only once.
    """
    if not work.edited_fields or not _is_queued(part):
        return
    made = work.decisions.filter(undone_by=None, undoes=None, correction=None).exclude(followers__resource=part)
    for decision in made.order_by("pk"):
        edits = shared_edits(decision, work, part)
        owned = {name for names in SHARED_FIELDS if set(names) & set(part.edited_fields) for name in names}
        owned.update(part.edited_fields)
        if edits := {name: value for name, value in edits.items() if name not in owned}:
            with suppress(Conflict):
                decide(part, decision.user, Decision.Action.EDIT, {}, edits, f"With “{work}”.", follows=decision)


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
    elif not is_its_own_part and decision.before.get("part_of_title") == part.part_of_title:
        edits["part_of_title"] = lead.part_of_title
    return edits


def _unless_decided(shown: ResourceSnapshot) -> Resource:
    if part := Resource.objects.select_for_update().filter(pk=shown.pk, version=shown.version).first():
        return part
    raise Conflict("Someone else changed it while you had it open.")


def _keys_of(work: Resource) -> list[int]:
    return list(work.addresses.values_list("key", flat=True))


def _parts_at(topic_id: int, keys: list[int]) -> list[Resource]:
    # Given a topic or a status as well, SQLite reads the topic's whole queue instead of using the index of keys.
    parts = Resource.objects.filter(part_of_key__in=keys).only("topic", "status", "aside")
    return [part for part in parts.order_by("part_position", "pk") if part.topic_id == topic_id]


def _queued_at(topic_id: int, keys: list[int]) -> list[int]:
    return [part.pk for part in _parts_at(topic_id, keys) if _is_queued(part)]


def _is_queued(resource: Resource) -> bool:
    return resource.status == Resource.Status.PENDING and not resource.aside
