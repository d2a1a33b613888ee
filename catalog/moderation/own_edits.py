"""What a decision did to a topic's own fields, for its history, its undoing and a merge."""

from typing import Any, NamedTuple

from catalog.models import Decision, OwnField, Resource


class OwnChange(NamedTuple):
    field: OwnField
    before: list[str]
    after: list[str]


def own_changes(decision: Decision) -> list[OwnChange]:
    """In the fields that still exist. This takes a query only if it changed any."""
    if "own_values" not in decision.after:
        return []
    before, after = decision.before.get("own_values", {}), decision.after["own_values"]
    fields = OwnField.objects.filter(topic=decision.topic_id)
    changed = (own for own in fields if before.get(own.stored_as) != after.get(own.stored_as))
    return [OwnChange(own, own.items_in(before), own.items_in(after)) for own in changed]


def own_values_before(decision: Decision, resource: Resource) -> dict[str, Any]:
    """The column that undoes it. What has since been renamed or removed in other fields stays so."""
    if "own_values" not in decision.after:
        return {}
    values = resource.own_values | {change.field.stored_as: change.before for change in own_changes(decision)}
    return {"own_values": {name: items for name, items in values.items() if items}}


def own_edits_for(keeper: Resource, merging: Decision) -> tuple[dict[str, list[str]], list[str]]:
    """The edits that came with a merge and pass to the keeper, and ["own_values"] if it keeps any of its own."""
    differing = [each for each in own_changes(merging) if each.after != each.field.items_in(keeper.own_values)]
    edits = {each.field.key: each.after for each in differing if each.field.key not in keeper.edited_fields}
    return edits, ["own_values"] if len(edits) < len(differing) else []
