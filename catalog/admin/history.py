"""Decisions in plain words."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.utils.text import capfirst

from catalog.camera_edits import in_words
from catalog.models import Category, Decision, Resource
from catalog.moderation.decisions import ADDRESSES, FLAG
from catalog.moderation.edits import CATEGORY_FIELDS, EDITABLE_FIELDS, field
from catalog.moderation.own_edits import own_changes

TOLD_FIELDS = ("status", "rejection", "aside", *EDITABLE_FIELDS)
MAX_HISTORY = 50


class Change(NamedTuple):
    what: str
    before: str
    after: str


def history_of(resource: Resource) -> QuerySet[Decision]:
    """The latest decisions on a resource, and the merges into it."""
    copies = list(resource.copies.values_list("pk", flat=True))
    about = Q(resource=resource) | Q(resource__in=copies, action=Decision.Action.MERGE, undone_by=None)
    return Decision.objects.filter(about).select_related("undone_by").order_by("-pk")[:MAX_HISTORY]


def changes_in(decision: Decision, categories: Iterable[Category]) -> list[Change]:
    names = {category.pk: category.name for category in categories}
    changes = []
    for name in TOLD_FIELDS:
        column = field(name).attname
        if column in decision.after:
            before, after = (_worded(name, side.get(column), names) for side in (decision.before, decision.after))
            if before != after:
                changes.append(Change(capfirst(field(name).verbose_name), before, after))
    changes += [Change(own.name, "; ".join(old), "; ".join(new)) for own, old, new in own_changes(decision)]
    if FLAG in decision.after:
        changes.append(Change("Needs attention", decision.before.get(FLAG, ""), decision.after[FLAG]))
    if (moved := decision.after.get(ADDRESSES)) and "merged_into_id" in decision.after:
        held = ("\n".join(moved), "")
        changes.append(Change("Addresses", *(held if decision.after["merged_into_id"] else held[::-1])))
    return changes


def edited_in(decision: Decision) -> str:
    """The names of the fields that it changed."""
    columns = map(field, (*EDITABLE_FIELDS, "own_values"))
    return ", ".join(str(each.verbose_name) for each in columns if each.attname in decision.after)


def summary_of(decision: Decision) -> str:
    """Such as “Approved by ann, who changed the title”."""
    edited = edited_in(decision)
    return f"{decision}, who changed the {edited}" if edited else str(decision)


def news_of(resource: Resource, version_seen: object) -> str:
    """What has happened to a resource since it was shown."""
    if str(resource.version) != str(version_seen) and (latest := resource.decisions.order_by("pk").last()):
        return f"{summary_of(latest)}."
    if resource.aside:
        return f"It has been set aside. {resource.reason}".strip()
    return resource.flag or "Its address, its categories or a warning about it has changed."


def _worded(name: str, value: Any, categories: dict[int, str]) -> str:
    if value in (None, "", []):
        return ""
    if name in CATEGORY_FIELDS:
        return categories.get(value, "A deleted category")
    if name == "camera_edits":
        return in_words(value)
    if isinstance(value, list):
        return "; ".join(value)
    return str(dict(field(name).choices or ()).get(value, value))
