"""What an index must do to catch up with the database."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from django.db.models import QuerySet

from catalog.db.prepared import PreparedQuery
from catalog.models import Category, OwnField, Resource, Tombstone, Topic
from catalog.moderation.categories import filed_under

# Of all topics. Asked for one, a database would read all of its rows rather than the latest stamps.
_resources = PreparedQuery(
    lambda at: Resource.objects.filter(stamp__gt=at).values_list("topic", "pk", "status", "stamp")
)
_deleted = PreparedQuery(lambda at: Tombstone.objects.filter(stamp__gt=at).values_list("resource_id"))
_own_fields = PreparedQuery(lambda at: OwnField.objects.filter(stamp__gt=at))
_categories = PreparedQuery(lambda at: Category.objects.filter(stamp__gt=at))


@dataclass(frozen=True, slots=True)
class IndexChanges:
    fresh: list[int]  # the public resources to index again: first those that changed alone, and of those the latest
    withdrawn: list[int]  # those whose old entries must not be found, even for a moment

    @classmethod
    def since(cls, stamp: int, topic: Topic) -> Self:
        changed = [row[1:] for row in _resources(stamp) if row[0] == topic.pk]
        together = Counter(at for _, _, at in changed)
        changed.sort(key=lambda row: (together[row[2]], -row[2]))
        fresh = [pk for pk, status, _ in changed if status == Resource.Status.APPROVED]
        withdrawn = [pk for pk, status, _ in changed if status != Resource.Status.APPROVED]
        withdrawn += [pk for (pk,) in _deleted(stamp)]
        for own in (own for own in _own_fields(stamp) if own.topic_id == topic.pk):
            holders = list(_public_ids(own.holders()))
            fresh += holders
            if not own.is_public:  # the old entries would be found by its words
                withdrawn += holders
        for category in (category for category in _categories(stamp) if category.topic_id == topic.pk):
            fresh += _public_ids(filed_under(category))
        return cls(list(dict.fromkeys(fresh)), withdrawn)


def _public_ids(resources: QuerySet[Resource]) -> Iterable[int]:
    return resources.filter(status=Resource.Status.APPROVED).values_list("pk", flat=True)
