"""Notes when resources change, for OAI-PMH. Whether their records changed is worked out only when a harvester asks."""

from collections.abc import Collection

from django.utils import timezone

from catalog.db.bulk import insert_rows
from catalog.models.oai_item import TOUCHED, OaiItem
from catalog.models.resource import Resource


def touch(resource_ids: Collection[int]) -> None:
    """Call this while holding the change counter. Only a public resource gets an item, so no other is ever named."""
    now = timezone.now()
    if OaiItem.objects.filter(pk__in=resource_ids).update(touched_at=now, compared_under=TOUCHED) < len(resource_ids):
        public = Resource.objects.public().filter(pk__in=resource_ids).values_list("pk", "topic")
        insert_rows(OaiItem, ["resource_id", "topic", "touched_at", "datestamp"], [(*row, now, now) for row in public])
