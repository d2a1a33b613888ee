"""Every change that a person makes to a resource. The admin, the review screen and the API all come through here.

Each function takes the resource as the person saw it, and raises Conflict if someone has decided on it since.
"""

from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from canon.urls import BadUrl, site_of, typed_address, url_key
from catalog.changes import announce
from catalog.models import Address, Decision, Resource

CATEGORY_FIELDS = ("primary_category", "secondary_category")
PLACE_FIELDS = ("place_name", "place_region", "place_country", "place_lat", "place_lon")
EDITABLE_FIELDS = (
    *("url", "title", "authors", "published", "synopsis", "publisher", "doi", "language", "type", "author_keywords"),
    *CATEGORY_FIELDS,
    *PLACE_FIELDS,
)

Edits = Mapping[str, Any]
"""New values by field name. Categories are given as Category objects."""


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


def requeue(resource: Resource, user: User | None, why: str = "") -> Decision:
    """Bring back what was set aside, or withdraw a verdict."""
    changes = verdict(Resource.Status.PENDING) | {"keep_in_queue": True}
    return decide(resource, user, Decision.Action.REQUEUE, changes, why=why)


def edit(resource: Resource, user: User | None, edits: Edits, why: str = "") -> Decision:
    return decide(resource, user, Decision.Action.EDIT, {}, edits, why)


@transaction.atomic
def undo(decision: Decision, user: User | None) -> Decision:
    """Put back what a decision changed, unless a later decision has built on it."""
    if decision.resource_id is None:
        raise Conflict("Its resource has been deleted.")
    if decision.action in (Decision.Action.MERGE, Decision.Action.SEPARATE):
        raise Conflict("To reverse a merge, separate the address; to reverse a separation, merge again.")
    if decision.action in (Decision.Action.IMPORT, Decision.Action.UNDO):
        raise Conflict("An import or an undo cannot be undone. Decide on the resource afresh.")
    resource = Resource.objects.select_for_update().get(pk=decision.resource_id)
    standing = resource.decisions.filter(undone_by=None, undoes=None).order_by("pk").last()
    if standing != decision:
        raise Conflict("It has been undone already, or a later decision must be undone first.")
    changes = {name: _field(name).to_python(value) for name, value in decision.before.items()}
    for name in CATEGORY_FIELDS:
        if f"{name}_id" in changes and not resource.topic.categories.filter(pk=changes[f"{name}_id"]).exists():
            changes[f"{name}_id"] = None
    return decide(resource, user, Decision.Action.UNDO, changes, undoes=decision)


def verdict(status: str, rejection: str = "") -> dict[str, Any]:
    """The changes that give a resource a status. A person's verdict ends whatever the machine held against it."""
    decided_at = None if status == Resource.Status.PENDING else timezone.now()
    return {"status": status, "rejection": rejection, "decided_at": decided_at, "aside": "", "flag": ""}


@transaction.atomic
def decide(
    resource: Resource,
    user: User | None,
    action: str,
    changes: Mapping[str, Any],
    edits: Edits | None = None,
    why: str = "",
    undoes: Decision | None = None,
) -> Decision:
    """Apply changes, given by column name, and a person's edits; record them; and bring `resource` up to date."""
    current = Resource.objects.select_for_update().filter(pk=resource.pk).first()
    if current is None or current.version != resource.version:
        raise Conflict(f"Someone else changed “{resource}” while you had it open. Look at it again.")
    if current.merged_into_id and action != Decision.Action.SEPARATE:
        raise Conflict(f"“{resource}” has been merged into another resource. Separate it there first.")
    was_public = current.status == Resource.Status.APPROVED
    wanted = {**_edited(current, edits or {}), **changes}
    if was_public and wanted.get("status") == Resource.Status.APPROVED:
        wanted.pop("decided_at", None)  # approving again does not make it a new addition
    after = {name: value for name, value in wanted.items() if getattr(current, name) != value}
    before = {name: getattr(current, name) for name in after}
    if "url" in after:
        _add_address(current, after["url"])

    written = after | {"version": current.version + 1, "claimed_by_id": None, "claimed_until": None}
    Resource.objects.filter(pk=current.pk).update(**written)
    decision = Decision.objects.create(
        topic_id=current.topic_id,
        resource=current,
        user=user,
        who=user.get_username() if user else "",
        action=action,
        why=why,
        before=before,
        after=after,
        undoes=undoes,
    )
    if was_public or after.get("status") == Resource.Status.APPROVED:
        announce([current.pk])
    resource.refresh_from_db()
    return decision


def _edited(resource: Resource, edits: Edits) -> dict[str, Any]:
    """The columns that the edits change, checked, with the record of which fields are now a person's."""
    values = {name: _checked(resource, name, value) for name, value in edits.items()}
    changed = {name: value for name, value in values.items() if getattr(resource, _field(name).attname) != value}
    if not changed:
        return {}
    columns = {_field(name).attname: value for name, value in changed.items()}
    owned = set(changed)
    if owned & set(CATEGORY_FIELDS):
        owned |= set(CATEGORY_FIELDS)
        names = [f"{name}_id" for name in CATEGORY_FIELDS]
        chosen = dict.fromkeys(filter(None, (columns.get(name, getattr(resource, name)) for name in names)))
        columns |= dict(zip(names, [*chosen, None, None], strict=False))
    if owned & set(PLACE_FIELDS):
        owned |= set(PLACE_FIELDS)
        columns |= {"place_source": "moderator", "place_confidence": 1.0}
    if "url" in columns:
        columns["site"] = site_of(columns["url"])
    return columns | {"edited_fields": sorted({*resource.edited_fields, *owned})}


def _checked(resource: Resource, name: str, value: Any) -> Any:
    if name not in EDITABLE_FIELDS:
        raise ValidationError({name: "This field cannot be edited."})
    if name in CATEGORY_FIELDS:
        if value and value.topic_id != resource.topic_id:
            raise ValidationError({name: "This category belongs to another topic."})
        return value.pk if value else None
    try:
        return typed_address(value) if name == "url" else _field(name).clean(value, resource)
    except BadUrl as error:
        raise ValidationError({name: str(error)}) from None
    except ValidationError as error:
        raise ValidationError({name: error.messages}) from None


def _add_address(resource: Resource, url: str) -> None:
    address, _ = Address.objects.get_or_create(
        topic_id=resource.topic_id, key=url_key(url), defaults={"resource": resource, "url": url}
    )
    if address.resource_id != resource.pk:
        raise ValidationError({"url": f"This address belongs to “{address.resource}”. Merge the two instead."})


def _field(name: str) -> Any:
    return Resource._meta.get_field(name)
