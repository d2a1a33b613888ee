"""Gives one field of many resources the same value."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from django.contrib.auth.models import User

from catalog.models import Decision, Resource, Topic
from catalog.models.own_field import KEY_PREFIX
from catalog.moderation.batches import ResourceChange
from catalog.moderation.decisions import Conflict, decide
from catalog.moderation.edits import CATEGORY_FIELDS, edited_columns


class EditMode(StrEnum):
    """The last two are for a field that holds several values."""

    SET = "set"
    ADD = "add"
    REMOVE = "remove"


@dataclass(frozen=True, slots=True)
class BulkEdit:
    name: str  # of a resource's field, or an own field's key
    value: Any  # a category is given by its id
    mode: str = EditMode.SET

    def as_change(self, topic: Topic, user: User | None) -> ResourceChange:
        """Raises Conflict if its category or field is gone."""
        value, own = self.value, next((own for own in topic.own_fields.all() if own.key == self.name), None)
        if self.name in CATEGORY_FIELDS and value and not (value := topic.categories.filter(pk=value).first()):
            raise Conflict("The category has been deleted.")
        if self.name.startswith(KEY_PREFIX) and not own:
            raise Conflict("The field has been removed.")

        def change(resource: Resource) -> Decision | None:
            edits = {self.name: self._combined(own.items_in(resource.own_values)) if own else value}
            if edited_columns(resource, edits):
                return decide(resource, user, Decision.Action.EDIT, {}, edits)
            return _confirm(resource, self.name, user) if value and not own else None

        return change

    def _combined(self, held: list[str]) -> Any:
        if self.mode == EditMode.ADD:
            return [*held, *self.value]
        if self.mode == EditMode.REMOVE:
            return [item for item in held if item.casefold() not in map(str.casefold, self.value)]
        return self.value


def _confirm(resource: Resource, name: str, user: User | None) -> Decision | None:
    """The machine had chosen the same value. It becomes a person's, or the machine could still choose another."""
    if resource.status != Resource.Status.PENDING or name in resource.edited_fields:
        return None
    owned = CATEGORY_FIELDS if name in CATEGORY_FIELDS else (name,)
    changes = {
        "edited_fields": sorted({*resource.edited_fields, *owned}),
        "doubtful": [other for other in resource.doubtful if other != name],
        "runners_up": {other: values for other, values in resource.runners_up.items() if other != name},
    }
    return decide(resource, user, Decision.Action.EDIT, changes)
