"""Every change that a person makes to a resource. The admin, the review screen and the API all come through here.

Each function takes the resource as the person saw it, and raises Conflict if someone has decided on it since.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from canon.urls import site_of, url_key
from catalog.camera_edits import apply_camera_edits
from catalog.cameras import lend_cameras, recall_cameras
from catalog.db.change_log import announce
from catalog.db.chunks import chunks
from catalog.models import Correction, Decision, Resource, ResourceText, Topic
from catalog.moderation.addresses import add_address, hand_over, take_back
from catalog.moderation.edits import CATEGORY_COLUMNS, Edits, edited_columns, field, filed_as
from catalog.moderation.flags import close_flags, reopen_flags
from catalog.moderation.own_edits import own_values_before
from catalog.moderation.successors import closes_a_loop

# Among changes, and in a decision's `before` and `after`: the sentence that the resource's flags show. It is no column.
# A change to "" closes the flags. Any other opens those that the undone decision, or else the last merge, closed.
FLAG = "flag"

# In a decision's `after`, beside the columns.
ADDRESSES = "addresses"  # those that it added or moved
CAMERAS = "cameras"  # the keys of those that a merge gave the keeper
FORMER_CATEGORIES = "former_categories"  # the slugs of those in `before`, by column, since a merge takes their ids away

EDITS = (Decision.Action.EDIT, Decision.Action.RESPELL)  # the actions that leave a verdict as it is


class Conflict(Exception):
    """The decision was not made. The message tells the person why."""


def approve(resource: Resource, user: User | None, edits: Edits | None = None, why: str = "") -> Decision:
    return decide(resource, user, Decision.Action.APPROVE, verdict(Resource.Status.APPROVED), edits, why)


def reject(
    resource: Resource,
    user: User | None,
    rejection: str = Resource.Rejection.OFF_TOPIC,
    edits: Edits | None = None,
    why: str = "",
) -> Decision:
    """Only a rejection as off topic teaches the models."""
    changes = verdict(Resource.Status.REJECTED, rejection)
    return decide(resource, user, Decision.Action.REJECT, changes, edits, why or Resource.Rejection(rejection).label)


def requeue(resource: Resource, user: User | None, why: str = "", edits: Edits | None = None) -> Decision:
    """Bring back what was set aside, or withdraw a verdict."""
    changes = verdict(Resource.Status.PENDING) | {"keep_in_queue": True}
    return decide(resource, user, Decision.Action.REQUEUE, changes, edits, why)


def edit(resource: Resource, user: User | None, edits: Edits, why: str = "") -> Decision:
    return decide(resource, user, Decision.Action.EDIT, {}, edits, why)


@transaction.atomic
def add(topic: Topic, url: str, user: User | None, edits: Edits | None = None) -> Resource:
    """Put a canonical address in the queue by hand. The crawler fills in what the edits leave empty."""
    why = "It was added by hand."
    resource = topic.resources.create(
        url=url, site=site_of(url), origin=Resource.Origin.ADDED, reason=why, health=Resource.Health.UNCHECKED
    )
    ResourceText.objects.create(resource=resource)
    add_address(resource, url)
    decide(resource, user, Decision.Action.IMPORT, {"keep_in_queue": True}, edits, why)
    return resource


@transaction.atomic
def undo(decision: Decision, user: User | None) -> Decision:
    """Put back what a decision changed, unless a later decision has built on it."""
    resource = Resource.objects.select_for_update().filter(pk=decision.resource_id or 0).first()
    if obstacle := obstacle_to_undoing(decision):
        raise Conflict(obstacle)
    if resource is None:
        raise Conflict("Its resource has been deleted.")
    changes = reversal_of(decision, resource) | own_values_before(decision, resource)
    if "url" in changes:
        resource.addresses.filter(key__in=map(url_key, decision.after.get(ADDRESSES, ()))).delete()
    return decide(resource, user, Decision.Action.UNDO, changes, undoes=decision)


def undo_each(ids: Iterable[int], user: User | None) -> int:
    """Undo those that still can be, each in a transaction of its own, and say how many."""
    done = 0
    for chunk in chunks(ids):
        for decision in Decision.objects.filter(pk__in=chunk):
            with suppress(Conflict):
                undo(decision, user)
                done += 1
    return done


def undo_followers(decision: Decision, user: User | None) -> int:
    """Undo the decisions that came with one, and say how many stay because a later decision has built on them."""
    ids = list(decision.followers.filter(undone_by=None).values_list("pk", flat=True))
    return len(ids) - undo_each(ids, user)


def changes_to_revert(decision: Decision) -> dict[str, Any]:
    return {name: value if name == FLAG else field(name).to_python(value) for name, value in decision.before.items()}


def reversal_of(decision: Decision, resource: Resource) -> dict[str, Any]:
    """What it changed, as it was before, with categories that still exist."""
    return changes_to_revert(decision) | _categories_before(decision, resource)


def later_than(decision: Decision) -> QuerySet[Decision]:
    """The later decisions on its resource that are in force."""
    return Decision.objects.filter(resource=decision.resource_id, pk__gt=decision.pk, undone_by=None, undoes=None)


def obstacle_to_undoing(decision: Decision) -> str:
    if decision.action == Decision.Action.BATCH:
        return "It changed many resources. Undo it on its own page."
    if decision.resource_id is None and not decision.is_batch:
        return "Its resource has been deleted."
    if decision.action in (Decision.Action.IMPORT, Decision.Action.UNDO, Decision.Action.UNDO_BATCH):
        return "An import or an undo cannot be undone. Decide on the resource afresh."
    if Decision.objects.filter(undoes=decision).exists():
        return "It has been undone already."
    return "A later decision on the same resource must be undone first." if later_than(decision).exists() else ""


def verdict(status: str, rejection: str = "") -> dict[str, Any]:
    """The changes that give a resource a status. A person's verdict ends whatever the machine held against it."""
    decided_at = None if status == Resource.Status.PENDING else timezone.now()
    changes = {"status": status, "rejection": rejection, "decided_at": decided_at, "aside": "", FLAG: ""}
    return {**changes, "doubtful": [], "runners_up": {}} if status == Resource.Status.APPROVED else changes


@transaction.atomic
def decide(
    resource: Resource,
    user: User | None,
    action: str,
    changes: Mapping[str, Any],
    edits: Edits | None = None,
    why: str = "",
    undoes: Decision | None = None,
    follows: Decision | None = None,
    correction: Correction | None = None,
) -> Decision:
    """Apply changes, given by column name, and a person's edits; record them; and bring `resource` up to date."""
    current = Resource.objects.select_for_update().filter(pk=resource.pk).first()
    if current is None or current.version != resource.version:
        raise Conflict(f"Someone else changed “{resource}” while you had it open. Look at it again.")
    if current.merged_into_id and changes.get("merged_into_id", current.merged_into_id) is not None:
        raise Conflict(f"“{resource}” has been merged into another resource. Separate it there first.")
    was_public = current.status == Resource.Status.APPROVED
    wanted = {**edited_columns(current, edits or {}), **changes}
    if was_public and wanted.get("status") == Resource.Status.APPROVED:
        wanted.pop("decided_at", None)  # approving again does not make it a new addition
    flag_wanted, flag_before = wanted.pop(FLAG, None), current.flag
    flag_after = flag_before if flag_wanted is None else ""
    if flag_wanted and (reverted := undoes or last_merge(current)):
        reopen_flags(current, reverted)
        flag_after = current.flag
    after = {name: value for name, value in wanted.items() if getattr(current, name) != value}
    notes = {
        ADDRESSES: _move_addresses(current, after),
        CAMERAS: _move_cameras(current, after),
        FORMER_CATEGORIES: _categories_left(current, after),
    }

    unclaimed = {} if action in EDITS else {"claimed_by_id": None, "claimed_until": None}
    Resource.objects.filter(pk=current.pk).update(**after, **unclaimed, version=current.version + 1)
    if closes_a_loop(current, after):
        raise Conflict("That would make a resource supersede itself. Change “Superseded by” first.")
    before = {name: getattr(current, name) for name in after}
    if flag_before != flag_after:
        before[FLAG], after[FLAG] = flag_before, flag_after
    decision = Decision.objects.create(
        topic_id=current.topic_id,
        resource=current,
        user=user,
        who=user.get_username() if user else correction.who if correction else "",
        action=action,
        why=why,
        before=before,
        after=after | {name: note for name, note in notes.items() if note},
        undoes=undoes,
        follows=follows,
        correction=correction,
    )
    if flag_before and not flag_after:
        close_flags(current, decision)
    public = [current.pk] if was_public or after.get("status") == Resource.Status.APPROVED else []
    if keeper_id := after.get("merged_into_id") or current.merged_into_id:
        public += Resource.objects.public().filter(pk=keeper_id).values_list("pk", flat=True)
    announce(public)
    resource.refresh_from_db()
    return decision


def _move_addresses(resource: Resource, after: Mapping[str, Any]) -> list[str]:
    """Make the addresses agree with the new columns, and say which were added or moved."""
    if "merged_into_id" not in after:
        return [after["url"]] if "url" in after and add_address(resource, after["url"]) else []
    keeper_id = after["merged_into_id"] or resource.merged_into_id or 0
    keeper = Resource.objects.select_for_update().filter(pk=keeper_id).first()
    if keeper is None or keeper.merged_into_id:
        raise Conflict("The other resource has been deleted or merged in the meantime.")
    if after["merged_into_id"]:
        return hand_over(resource, keeper)
    if url_key(keeper.url) == url_key(resource.url):
        raise Conflict(f"That is now the main address of “{keeper}”. Give it another main address first.")
    merge = last_merge(resource)
    return take_back(resource, keeper, merge.after.get(ADDRESSES, ()) if merge else [resource.url])


def _move_cameras(resource: Resource, after: Mapping[str, Any]) -> list[int]:
    """Have the keeper show what its copies do, and say which cameras it gained. The addresses have moved already."""
    if "camera_edits" in after:
        apply_camera_edits(resource, after["camera_edits"])
    if keeper_id := after.get("merged_into_id"):
        return lend_cameras(resource, keeper_id)
    if "merged_into_id" in after and (merge := last_merge(resource)):
        recall_cameras(resource, merge.after.get(CAMERAS, ()))
    return []


def _categories_left(resource: Resource, after: Mapping[str, Any]) -> dict[str, str]:
    left = {column: getattr(resource, field(column).name) for column in CATEGORY_COLUMNS if column in after}
    return {column: category.slug for column, category in left.items() if category}


def _categories_before(decision: Decision, resource: Resource) -> dict[str, int | None]:
    """A category that has since been merged gives way to the one that took it over, and a deleted one to none."""
    if decision.before.keys().isdisjoint(CATEGORY_COLUMNS):
        return {}
    categories = list(resource.topic.categories.all())
    existing = {category.pk for category in categories}
    heirs = {slug: category.pk for category in categories for slug in category.former_slugs}
    slugs = decision.after.get(FORMER_CATEGORIES, {})
    ids = {column: decision.before.get(column, getattr(resource, column)) for column in CATEGORY_COLUMNS}
    return filed_as(pk if pk in existing else heirs.get(slugs.get(column)) for column, pk in ids.items())


def last_merge(copy: Resource) -> Decision | None:
    """The decision that made a merged resource a copy."""
    history = copy.decisions.order_by("-pk")
    return next((decision for decision in history if decision.after.get("merged_into_id")), None)
