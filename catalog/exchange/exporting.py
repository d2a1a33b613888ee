"""Resources as records, a chunk at a time: memory stays flat, and no cursor is left open while a reader dawdles."""

from collections.abc import Iterable, Iterator
from itertools import chain

from django.db.models import QuerySet

from catalog.db.chunks import chunks, id_chunks
from catalog.models import OwnField, Resource, ResourceText, Topic
from catalog.moderation.queue import in_review_order
from catalog.record import Record, load_successors, records_of, review_details


def public_records(ids: Iterable[int]) -> Iterator[Record]:
    """The records of those of the resources that are public, in the order given. They never hold the text."""
    fields: dict[int, list[OwnField]] = {}  # by topic. Read once, so that all the rows of a sheet have the same columns
    for chunk in chunks(ids):
        resources = _loaded(Resource.objects.public(), chunk)
        load_successors(resources)
        for topic_id in {resource.topic_id for resource in resources} - fields.keys():
            fields[topic_id] = list(OwnField.objects.filter(topic=topic_id, is_public=True))
        yield from records_of(resources, fields)


def full_records(topic: Topic, status: str) -> Iterator[Record]:
    """The topic's resources of one status, with their text and private fields. Pending ones come in review order."""
    resources = topic.resources.filter(status=status, merged_into=None)
    fields = {topic.pk: list(topic.own_fields.all())}
    for chunk in chunks(_review_ids(topic)) if status == Resource.Status.PENDING else id_chunks(resources):
        texts = dict(ResourceText.objects.filter(pk__in=chunk).values_list("pk", "text"))
        loaded = _loaded(resources, chunk)
        for resource, record in zip(loaded, records_of(loaded, fields), strict=True):
            # Without its cause, a duplicate would load again as off topic, and mislead the models.
            cause = {"rejection": resource.rejection} if status == Resource.Status.REJECTED else {}
            yield (
                record
                | {"superseded_by": resource.superseded_by or None}
                | {"status": status, **cause, "text": texts.get(resource.pk) or None}
                | review_details(resource)
                | {"part_position": resource.part_position or None}
            )


def _review_ids(topic: Topic) -> Iterable[int]:
    """The queue, and then what was set aside."""
    pending = topic.resources.filter(status=Resource.Status.PENDING).order_by("-score", "pk")
    return dict.fromkeys(chain(in_review_order(topic), pending.values_list("pk", flat=True)))


def _loaded(resources: QuerySet[Resource], ids: list[int]) -> list[Resource]:
    found = resources.select_related("primary_category", "secondary_category").in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]
