"""The resources that a person chose in a list, as they were when that list was drawn."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Max, QuerySet

from catalog.models import Decision, Resource
from catalog.moderation.batches import ResourceChange
from catalog.moderation.decisions import Conflict
from catalog.moderation.snapshots import digests

MAX_DIGESTS = 2000
NOT_AS_LISTED = "It was found or changed after the list was shown."


@dataclass(frozen=True, slots=True)
class ListState:
    """A short list is remembered row by row. Of a longer one, only its size and how far the records went."""

    newest_resource: int
    newest_decision: int
    size: int
    digests: frozenset[str] | None

    @classmethod
    def of(cls, resources: QuerySet[Resource]) -> "ListState":
        newest = [model.objects.aggregate(pk=Max("pk"))["pk"] or 0 for model in (Resource, Decision)]
        ids = list(resources.order_by().values_list("pk", flat=True)[: MAX_DIGESTS + 1])
        if len(ids) > MAX_DIGESTS:
            return cls(newest[0], newest[1], resources.filter(pk__lte=newest[0]).count(), None)
        return cls(newest[0], newest[1], len(ids), frozenset(digests(ids)))

    @classmethod
    def parse(cls, text: str) -> "ListState":
        """Raises ValueError."""
        resource, decision, size, *rows = text.split()
        if not (0 <= int(resource) < 2**62 and 0 <= int(decision) < 2**62):
            raise ValueError(text)
        return cls(int(resource), int(decision), int(size), None if rows == ["*"] else frozenset(rows))

    def __str__(self) -> str:
        rows = "*" if self.digests is None else " ".join(self.digests)
        return f"{self.newest_resource} {self.newest_decision} {self.size} {rows}"

    def is_outgrown_by(self, size: int) -> bool:
        """Whether older resources have come to match, in a list too long to tell which."""
        return self.digests is None and size > self.size

    def guarding(self, change: ResourceChange) -> ResourceChange:
        """The change, for only those resources that are still as they were listed."""

        def guarded(resource: Resource) -> Decision | None:
            if not self._holds(resource):
                raise Conflict(NOT_AS_LISTED)
            return change(resource)

        return guarded

    def _holds(self, resource: Resource) -> bool:
        if self.digests is not None:
            return is_among(resource, self.digests)
        is_decided = resource.decisions.filter(pk__gt=self.newest_decision).exists()
        return resource.pk <= self.newest_resource and not is_decided


def is_among(resource: Resource, shown: Collection[str]) -> bool:
    return all(digest in shown for digest in digests([resource.pk]))
