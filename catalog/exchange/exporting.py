"""Resources as records, a chunk at a time: memory stays flat, and no cursor is left open while a reader dawdles."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from django.db.models import QuerySet

from catalog.db.chunks import chunks, id_chunks
from catalog.models import Address, FoundKeyword, OwnField, Resource, ResourceText, Topic
from catalog.moderation.queue import in_review_order
from catalog.record import Record, load_successors, record_of, review_details


def public_records(ids: Iterable[int]) -> Iterator[Record]:
    """The records of those of the resources that are public, in the order given. They never hold the text."""
    fields: dict[int, list[OwnField]] = {}  # by topic. Read once, so that all the rows of a sheet have the same columns
    for chunk in chunks(ids):
        resources = _loaded(Resource.objects.public(), chunk)
        load_successors(resources)
        for topic_id in {resource.topic_id for resource in resources} - fields.keys():
            fields[topic_id] = list(OwnField.objects.filter(topic=topic_id, is_public=True))
        yield from _records(resources, fields)


def full_records(topic: Topic, status: str) -> Iterator[Record]:
    """The topic's resources of one status, with their text and private fields. Pending ones come in review order."""
    resources = topic.resources.filter(status=status, merged_into=None)
    fields = {topic.pk: list(topic.own_fields.all())}
    for chunk in chunks(_review_ids(topic)) if status == Resource.Status.PENDING else id_chunks(resources):
        texts = dict(ResourceText.objects.filter(pk__in=chunk).values_list("pk", "text"))
        loaded = _loaded(resources, chunk)
        for resource, record in zip(loaded, _records(loaded, fields), strict=True):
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


def _records(resources: list[Resource], fields: dict[int, list[OwnField]]) -> Iterator[Record]:
    """Prefetching would build two query sets for each resource, which takes longer than reading its row."""
    ids = [resource.pk for resource in resources]
    urls, keywords = defaultdict(list), defaultdict(list)
    for pk, url in Address.objects.filter(resource__in=ids).values_list("resource", "url"):
        urls[pk].append(url)
    for pk, keyword, count in FoundKeyword.objects.filter(resource__in=ids).values_list("resource", "keyword", "count"):
        keywords[pk].append((keyword, count))
    for resource in resources:
        other_urls = (url for url in urls[resource.pk] if url != resource.url)
        yield record_of(resource, other_urls, keywords[resource.pk], fields[resource.topic_id])
