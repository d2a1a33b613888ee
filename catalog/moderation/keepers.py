"""Which resource stands for another that was merged."""

from collections.abc import Iterable

from catalog.db.chunks import chunks
from catalog.models import Resource


def keeper_ids(ids: Iterable[int]) -> dict[int, int]:
    """For each id, that of the resource at the end of its merges, which is its own if it was never merged."""
    keepers = {pk: pk for pk in ids}
    merged = Resource.objects.exclude(merged_into=None).values_list("pk", "merged_into")
    # A merge into a merged resource is refused, so there are no cycles.
    while moves := {pk: into for some in chunks(set(keepers.values())) for pk, into in merged.filter(pk__in=some)}:
        keepers = {pk: moves.get(keeper, keeper) for pk, keeper in keepers.items()}
    return keepers
