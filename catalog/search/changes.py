"""What an index must do to catch up with the database."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from django.db.models import QuerySet

from catalog.models import OwnField, Resource, Tombstone, Topic
from catalog.moderation.categories import filed_under


@dataclass(frozen=True, slots=True)
class IndexChanges:
    fresh: list[int]  # the public resources to index again: first those that changed alone, and of those the latest
    withdrawn: list[int]  # those whose old entries must not be found, even for a moment

    @classmethod
    def since(cls, stamp: int, topic: Topic) -> Self:
        # Asked for one topic, a database would read all of its rows rather than the latest stamps.
        rows = Resource.objects.filter(stamp__gt=stamp).values_list("topic", "pk", "status", "stamp")
        changed = [row[1:] for row in rows.iterator() if row[0] == topic.pk]
        together = Counter(at for _, _, at in changed)
        changed.sort(key=lambda row: (together[row[2]], -row[2]))
        fresh = [pk for pk, status, _ in changed if status == Resource.Status.APPROVED]
        withdrawn = [pk for pk, status, _ in changed if status != Resource.Status.APPROVED]
        withdrawn += Tombstone.objects.filter(stamp__gt=stamp).values_list("resource_id", flat=True)
        for own in OwnField.objects.filter(topic=topic, stamp__gt=stamp):
            holders = list(_public_ids(own.holders()))
            fresh += holders
            if not own.is_public:  # the old entries would be found by its words
                withdrawn += holders
        for category in topic.categories.filter(stamp__gt=stamp):
            fresh += _public_ids(filed_under(category))
        return cls(list(dict.fromkeys(fresh)), withdrawn)


def _public_ids(resources: QuerySet[Resource]) -> Iterable[int]:
    return resources.filter(status=Resource.Status.APPROVED).values_list("pk", flat=True)
