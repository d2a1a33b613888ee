"""A resource as files, the API and `inspect` show it: the same fields everywhere, and null where unknown."""

from collections.abc import Iterable
from typing import Any

from catalog.models import Resource

Record = dict[str, Any]


def as_record(resource: Resource) -> Record:
    """To keep query counts flat, select both categories and prefetch `addresses` and `found_keywords`."""
    return record_of(
        resource,
        other_urls=[address.url for address in resource.other_addresses],
        keywords=[(found.keyword, found.count) for found in resource.found_keywords.all()],
    )


def record_of(resource: Resource, other_urls: Iterable[str], keywords: Iterable[tuple[str, int]]) -> Record:
    """The record of a resource that need not be stored."""
    return {
        "url": resource.url or None,
        "other_urls": list(other_urls),
        "title": resource.title or None,
        "authors": resource.authors,
        "published": resource.published or None,
        "synopsis": resource.synopsis or None,
        "publisher": resource.publisher or None,
        "doi": resource.doi or None,
        "language": resource.language or None,
        "type": resource.type or None,
        "categories": [category.name for category in resource.categories],
        "keywords": [{"keyword": keyword, "count": count} for keyword, count in keywords],
        "author_keywords": resource.author_keywords,
        "referrals": resource.referrals,
        "place": _place(resource),
    }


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
