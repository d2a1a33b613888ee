"""Undoes a batch. It takes back only the batch's own changes, and keeps whatever anyone has changed since."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from catalog.db.change_log import delete_resources
from catalog.db.chunks import id_chunks
from catalog.models import CollectionItem, Correction, Decision, OwnField, Resource
from catalog.moderation.batches import FOR_SITE, BatchOutcome, Progress
from catalog.moderation.decisions import EDITS, FLAG, Conflict, decide, later_than, reversal_of, undo_followers
from catalog.moderation.edits import FIELD_GROUPS, field

_VERDICT_COLUMNS = {"status", "rejection", "decided_at", "aside", "keep_in_queue", FLAG}
_BOOKKEEPING = {"edited_fields", "doubtful", "runners_up"}
_GROUPS = [{field(name).attname for name in group} for group in FIELD_GROUPS]


class ChangedSince(Exception):
    """A value cannot be put back without losing a later change."""


def in_force(batch: Decision) -> QuerySet[Decision]:
    return batch.followers.filter(undone_by=None)


def undo_batch(
    batch: Decision,
    user: User | None,
    progress: Progress = lambda done, total: None,
    after_each: Callable[[Decision], None] = lambda decision: None,
) -> BatchOutcome:
    """It no longer applies to later finds. Calling this again tries once more what was skipped."""
    undoing = _withdraw(batch, user)
    outcome, total = BatchOutcome(), in_force(batch).count()
    for ids in id_chunks(in_force(batch)):
        for decision in Decision.objects.filter(pk__in=ids).prefetch_related("resource").order_by("pk"):
            try:
                _undo_one(decision, batch, undoing, user)
            except Conflict as conflict:
                outcome.skip(decision.resource or "A deleted resource", str(conflict))
            else:
                outcome.done += 1
                undo_followers(decision, user)
                after_each(decision)
            progress(outcome.done + outcome.skipped, total)
    return outcome


@transaction.atomic
def _withdraw(batch: Decision, user: User | None) -> Decision:
    batch = Decision.objects.select_for_update().get(pk=batch.pk)
    batch.merged_names.all().delete()
    Correction.objects.filter(pk=batch.correction_id or 0).delete()
    entry = {"topic_id": batch.topic_id, "user": user, "who": user.get_username() if user else "", "why": batch.why}
    return Decision.objects.get_or_create(undoes=batch, action=Decision.Action.UNDO_BATCH, defaults=entry)[0]


@transaction.atomic
def _undo_one(decision: Decision, batch: Decision, undoing: Decision, user: User | None) -> None:
    resource = Resource.objects.select_for_update().filter(pk=decision.resource_id or 0).first()
    if resource is None:
        raise Conflict("It has been deleted.")
    if Decision.objects.filter(undoes=decision).exists():
        raise Conflict("It has been undone already.")
    if resource.merged_into_id:
        raise Conflict("It has been merged into another since.")
    later = list(later_than(decision).order_by("pk"))
    was_added = decision.action == Decision.Action.IMPORT
    # Whoever has reviewed a corrected find has made the correction their own.
    if was_added or FOR_SITE in batch.after:
        _refuse_after([each for each in later if each.action != Decision.Action.RESPELL])
    if was_added and resource.copies.exists():
        raise Conflict("Another resource has been merged into it since.")
    if was_added and CollectionItem.objects.filter(resource=resource).exists():
        raise Conflict("It has been added to a collection since.")
    changes = {} if was_added else _changes(decision, resource, later)
    decide(resource, user, Decision.Action.UNDO, changes, undoes=decision, follows=undoing)
    if was_added:
        delete_resources([resource.pk])


def _refuse_after(later: list[Decision]) -> None:
    if later:
        raise Conflict(f"{later[-1]} since.")


def _changes(decision: Decision, resource: Resource, later: list[Decision]) -> dict[str, Any]:
    if decision.action not in EDITS:
        _refuse_after([each for each in later if each.action not in EDITS])
    reversal = reversal_of(decision, resource)
    changes = {name: value for name, value in reversal.items() if name in _VERDICT_COLUMNS}
    for name in reversal.keys() - _VERDICT_COLUMNS - _BOOKKEEPING:
        group = next((group for group in _GROUPS if name in group), {name})
        touching = [each for each in later if group & each.after.keys()]
        before, after, now = reversal[name], decision.after.get(name), getattr(resource, name)
        if name == "own_values":
            before, after, now = _own_values(resource, decision.before[name], after, now)
        elif not isinstance(before, list):
            _refuse_after(touching)
            if decision.action != Decision.Action.RESPELL:  # a person's edit, which no machine has changed
                after = now
        try:
            changes[name] = reverted(before, after, now)
        except ChangedSince:
            _refuse_after(touching)
            raise Conflict("It has been read again since.") from None
    if "authors" in changes or "corporate_authors" in changes:
        authors, organisations = (changes.get(n, getattr(resource, n)) for n in ("authors", "corporate_authors"))
        changes["corporate_authors"] = [name for name in organisations if name in authors]
    return changes | _bookkeeping(decision, resource, later, changes.get("status", resource.status))


def _own_values(resource: Resource, *versions: Any) -> list[dict[str, list[str]]]:
    """Without the fields that have been removed, and with renamed choices under their new names."""
    fields = list(OwnField.objects.filter(topic=resource.topic_id))
    return [{own.stored_as: items for own in fields if (items := own.items_in(values))} for values in versions]


def reverted(before: Any, after: Any, now: Any) -> Any:
    """`now`, less the change from `before` to `after`. The items of a list or a dictionary count separately."""
    if now == after:
        return before
    if isinstance(now, dict):
        changed = [key for key in before | after if before.get(key) != after.get(key)]
        values = now | {key: reverted(before.get(key), after.get(key), now.get(key)) for key in changed}
        return {key: value for key, value in values.items() if value}
    if not (isinstance(now, list) and after):
        raise ChangedSince
    added, removed = [item for item in after if item not in (before or ())], set(before or ()) - set(after)
    if not (added or removed) or not set(added) <= set(now):
        raise ChangedSince
    items = [item for item in now if item not in added]
    for position, item in enumerate(before or ()):
        if item in removed and item not in items:
            items.insert(position, item)
    return items


def _bookkeeping(decision: Decision, resource: Resource, later: list[Decision], status: str) -> dict[str, Any]:
    """Which fields are a person's, and which are guesses, once the decision is gone."""
    before, after = decision.before, decision.after
    released = set(after.get("edited_fields", ())) - set(before.get("edited_fields", ()))
    edited_since = {column for each in later if each.action != Decision.Action.RESPELL for column in each.after}
    edited = [name for name in resource.edited_fields if name not in released - edited_since]
    if status == Resource.Status.APPROVED:
        return {"edited_fields": edited}
    doubtful = dict.fromkeys([*before.get("doubtful", ()), *resource.doubtful])
    runners_up = before.get("runners_up", {}) | resource.runners_up
    return {
        "edited_fields": edited,
        "doubtful": [name for name in doubtful if name not in edited],
        "runners_up": {name: values for name, values in runners_up.items() if name not in edited},
    }
