"""A resource as files, the API and `inspect` show it: the same fields everywhere, and null where unknown."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from canon.urls import url_key
from catalog.db.prepared import PreparedQuery
from catalog.fields import FIELD_NAMES, PLAIN_FIELDS, ValueKind
from catalog.models import Address, FoundKeyword, OwnField, Resource

Record = dict[str, Any]

# Worked out once, since a search makes a record for each result.
_BLANK: Record = dict.fromkeys(FIELD_NAMES)
_TEXTS = tuple(field.name for field in PLAIN_FIELDS if field.kind is not ValueKind.NAMES)
_LISTS = tuple(field.name for field in PLAIN_FIELDS if field.kind is ValueKind.NAMES)

_addresses = PreparedQuery(lambda pk: Address.objects.filter(resource__in=[pk]).values_list("resource", "url"))
_keywords = PreparedQuery(
    lambda pk: FoundKeyword.objects.filter(resource__in=[pk]).values_list("resource", "keyword", "count")
)


def records_of(resources: Sequence[Resource], own_fields: Mapping[int, Sequence[OwnField]]) -> list[Record]:
    """As `as_record`, with the own fields by topic id. It reads bare rows, which is much quicker than prefetching."""
    urls, keywords, ids = defaultdict(list), defaultdict(list), [resource.pk for resource in resources]
    for pk, url in _addresses(*ids):
        urls[pk].append(url)
    for pk, keyword, count in _keywords(*ids):
        keywords[pk].append((keyword, count))
    return [
        record_of(one, (url for url in urls[one.pk] if url != one.url), keywords[one.pk], own_fields[one.topic_id])
        for one in resources
    ]


def as_record(resource: Resource, own_fields: Iterable[OwnField] = ()) -> Record:
    """To keep query counts flat, select both categories and prefetch `addresses` and `found_keywords`.

    It holds only the `own_fields` that are given, and names a successor only after `load_successors`.
    """
    return record_of(
        resource,
        other_urls=[address.url for address in resource.other_addresses],
        keywords=[(found.keyword, found.count) for found in resource.found_keywords.all()],
        own_fields=own_fields,
    )


def record_of(
    resource: Resource,
    other_urls: Iterable[str],
    keywords: Iterable[tuple[str, int]],
    own_fields: Iterable[OwnField] = (),
) -> Record:
    """The record of a resource that need not be stored."""
    record = _BLANK.copy()  # gives the keys their order
    for name in _TEXTS:
        record[name] = getattr(resource, name) or None
    for name in _LISTS:
        record[name] = getattr(resource, name)
    record["url"] = resource.url or None
    record["other_urls"] = list(other_urls)
    record["categories"] = [category.name for category in resource.categories]
    record["keywords"] = [{"keyword": keyword, "count": count} for keyword, count in keywords]
    record["referrals"] = resource.referrals
    record["place"] = _place(resource)
    record["part_of"] = _part_of(resource)
    record["corporate_authors"] = [name for name in resource.corporate_authors if name in resource.authors]
    record["superseded_by"] = resource.successor.url if resource.successor else None
    record["fields"] = {own.slug: own.value_of(resource) or ([] if own.holds_several else None) for own in own_fields}
    return record


def load_successors(resources: Sequence[Resource]) -> None:
    """Give each its `successor`, if that is approved. This takes one query, or none if nothing is superseded."""
    superseded = (resource for resource in resources if resource.superseded_by and "successor" not in vars(resource))
    keys = {resource: url_key(resource.superseded_by) for resource in superseded}
    if not keys:
        return
    addresses = Address.objects.filter(topic__in={resource.topic_id for resource in keys}, key__in=keys.values())
    columns = ("topic", "key", "resource__topic", "resource__status", "resource__title", "resource__url")
    owners = {(row.topic_id, row.key): row.resource for row in addresses.select_related("resource").only(*columns)}
    for resource, key in keys.items():
        newer = owners.get((resource.topic_id, key))
        resource.successor = newer if newer and newer != resource and newer.status == Resource.Status.APPROVED else None


def review_details(resource: Resource) -> Record:
    """What moderators are told beside the record, and the public never is."""
    return {"doubtful": resource.doubtful, "set_aside": resource.aside or None}


def _part_of(resource: Resource) -> Record | None:
    work = {"title": resource.part_of_title or None, "url": resource.part_of_url or None}
    return work if any(work.values()) else None


def _place(resource: Resource) -> Record | None:
    if not resource.has_place:
        return None
    return {
        "name": resource.place_name or None,
        "country": resource.place_country or None,
        "lat": resource.place_lat,
        "lon": resource.place_lon,
        "source": resource.place_source or None,
    }
