"""A resource as a person was shown it, so that what they approve is what they saw.

People's changes raise a resource's version. The crawler's do not, so a page carries the values themselves.
"""

import hashlib
import json
from collections.abc import Collection
from dataclasses import asdict, dataclass
from typing import Any

from django.core import signing

from catalog.models import Category, Flag, Resource
from catalog.moderation.decisions import Conflict
from catalog.moderation.edits import CATEGORY_COLUMNS, EDITABLE_FIELDS, field

RECORD_COLUMNS = (
    *(field(name).attname for name in EDITABLE_FIELDS),
    *("part_of_key", "part_position", "place_source", "place_confidence", "doubtful", "runners_up", "own_values"),
)
_SALT = "catalog.snapshot"


@dataclass(frozen=True, slots=True)
class ResourceSnapshot:
    pk: int
    version: int
    standing: str
    record: dict[str, Any]

    @classmethod
    def of(cls, resource: Resource) -> "ResourceSnapshot":
        record = {column: getattr(resource, column) for column in RECORD_COLUMNS}
        return cls(resource.pk, resource.version, standing_of(resource), record)

    @classmethod
    def from_token(cls, token: str) -> "ResourceSnapshot | None":
        try:
            return cls(**signing.Signer(salt=_SALT).unsign_object(token))
        except signing.BadSignature:
            return None

    def token(self) -> str:
        return signing.Signer(salt=_SALT).sign_object(asdict(self), compress=True)

    def is_restorable(self, resource: Resource) -> bool:
        """Whether nothing has happened to the resource since, except that the crawler described it anew."""
        if standing_of(resource) != self.standing:
            return False
        left = {self.record[column] for column in CATEGORY_COLUMNS if self.record[column] != getattr(resource, column)}
        return all(Category.objects.filter(pk=pk).exists() for pk in left if pk)

    def restore(self) -> Resource:
        """Take back what the crawler has changed since. Call this in the transaction that approves the resource."""
        resource = Resource.objects.select_for_update().filter(pk=self.pk).first()
        if resource is None or not self.is_restorable(resource):
            raise Conflict("It changed while you had it open. Look at it again.")
        if changed := {column: value for column, value in self.record.items() if getattr(resource, column) != value}:
            Resource.objects.filter(pk=self.pk).update(**changed)
            resource.refresh_from_db()
        return resource


def digests(ids: Collection[int]) -> list[str]:
    """One for each resource. A list has no room for snapshots, so it can only tell that a row has changed."""
    flags = dict(Flag.objects.open().filter(resource__in=ids).values_list("resource", "pk"))
    rows = Resource.objects.filter(pk__in=ids).values_list("pk", "version", "aside", *RECORD_COLUMNS)
    return [_digest(row, flags.get(row[0])) for row in rows]


def standing_of(resource: Resource) -> str:
    """Changes with each decision, and with whatever else a moderator must know before deciding."""
    return f"{resource.version}-{_digest(resource.pk, resource.url, resource.aside, resource.flag)}"


def version_in(standing: str) -> str:
    return standing.partition("-")[0]


def _digest(*values: Any) -> str:
    return hashlib.blake2b(json.dumps(values, sort_keys=True).encode(), digest_size=8).hexdigest()
