"""Checks a person's edits to a resource, and works out which columns they change."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.core.exceptions import ValidationError

from canon.places.countries import country_code
from canon.urls import BadUrl, site_of, typed_address, url_key
from catalog.fields import PLAIN_FIELDS
from catalog.models import OwnField, Resource
from catalog.models.own_field import KEY_PREFIX
from catalog.moderation.successors import checked_successor

CATEGORY_FIELDS = ("primary_category", "secondary_category")
CATEGORY_COLUMNS = tuple(f"{name}_id" for name in CATEGORY_FIELDS)
PLACE_FIELDS = ("place_name", "place_region", "place_country", "place_lat", "place_lon")
AUTHOR_FIELDS = ("authors", "corporate_authors")
PART_FIELDS = ("part_of_title", "part_of_url")
EDITABLE_FIELDS = (
    "url",
    *(each.name for each in PLAIN_FIELDS),
    "corporate_authors",
    *PART_FIELDS,
    *CATEGORY_FIELDS,
    *PLACE_FIELDS,
    "camera_edits",
)
FIELD_GROUPS = (AUTHOR_FIELDS, PART_FIELDS, CATEGORY_FIELDS, PLACE_FIELDS)  # each makes sense only as a whole
# Forms, the API and imports share these, so that whatever one lets in can be edited, exported and loaded again.
MAX_LINE_CHARS = 5000  # such as a title or a name
MAX_SYNOPSIS_CHARS = 100_000
MAX_LIST_ITEMS = 5000  # some physics papers have thousands of authors

Edits = Mapping[str, Any]
"""New values by field name. Categories are given as Category objects. An own field goes by its `key`."""


def edited_columns(resource: Resource, edits: Edits) -> dict[str, Any]:
    """What the edits change, with the record of which fields are now a person's. Raises ValidationError."""
    own_edits = {name: value for name, value in edits.items() if name.startswith(KEY_PREFIX)}
    values = {name: _checked(resource, name, value) for name, value in edits.items() if name not in own_edits}
    changed = {name: value for name, value in values.items() if getattr(resource, field(name).attname) != value}
    own_items = _own_items(resource, own_edits) if own_edits else {}
    if not changed and not own_items:
        return {}
    columns = {field(name).attname: value for name, value in changed.items()}
    owned = {*changed, *(own.key for own in own_items)}
    if own_items:
        stored = resource.own_values | {own.stored_as: items for own, items in own_items.items()}
        columns["own_values"] = {name: items for name, items in stored.items() if items}
    if owned & set(CATEGORY_FIELDS):
        owned |= set(CATEGORY_FIELDS)
        columns |= filed_as(columns.get(name, getattr(resource, name)) for name in CATEGORY_COLUMNS)
    if owned & set(PLACE_FIELDS):
        owned |= set(PLACE_FIELDS)
        columns |= {"place_source": "moderator", "place_confidence": 1.0}
        lat, lon = (columns.get(name, getattr(resource, name)) for name in ("place_lat", "place_lon"))
        if (lat is None) != (lon is None):
            raise ValidationError({"place_lat": "Give both the latitude and the longitude, or neither."})
    if owned & set(AUTHOR_FIELDS):
        owned.add("authors")
        columns["corporate_authors"] = _organisations(resource, changed)
    if owned & set(PART_FIELDS):
        owned |= set(PART_FIELDS)
        columns |= _larger_work(resource, changed)
    if "url" in columns:
        columns["site"] = site_of(columns["url"])
    return columns | {
        "edited_fields": sorted({*resource.edited_fields, *owned}),
        "doubtful": [name for name in resource.doubtful if name not in owned],
        "runners_up": {name: values for name, values in resource.runners_up.items() if name not in owned},
    }


def filed_as(category_ids: Iterable[int | None]) -> dict[str, int | None]:
    """The category columns, with no category twice and no secondary one without a primary."""
    return dict(zip(CATEGORY_COLUMNS, [*dict.fromkeys(filter(None, category_ids)), None, None], strict=False))


def field(name: str) -> Any:
    """A resource's field, by its own name or its column's."""
    return Resource._meta.get_field(name)


def _own_items(resource: Resource, edits: Edits) -> dict[OwnField, list[str]]:
    fields = {own.key: own for own in OwnField.objects.filter(topic=resource.topic_id)}
    changes = {}
    for key, value in edits.items():
        if not (own := fields.get(key)):
            raise ValidationError({key: "The topic has no such field."})
        held = own.items_in(resource.own_values)
        try:
            if value != own.value_of(resource) and (items := own.cleaned(value, held)) != held:
                changes[own] = items
        except ValidationError as error:
            raise ValidationError({key: error.messages}) from None
    return changes


def _organisations(resource: Resource, changed: Edits) -> list[str]:
    """An organisation that is no longer an author is dropped."""
    authors = changed.get("authors", resource.authors)
    if strangers := [name for name in changed.get("corporate_authors", ()) if name not in authors]:
        raise ValidationError({"corporate_authors": f"“{strangers[0]}” is not one of the authors."})
    organisations = set(changed.get("corporate_authors", resource.corporate_authors))
    return [name for name in authors if name in organisations]


def _larger_work(resource: Resource, changed: Edits) -> dict[str, Any]:
    """Emptying the address detaches the part. A title alone names a work that is not online, for citations.

    A work that is a resource lends its title, if none is given.
    """
    url = changed.get("part_of_url", resource.part_of_url)
    if not url:
        title = changed.get("part_of_title", "" if resource.part_of_url else resource.part_of_title)
        return {"part_of_title": title, "part_of_url": "", "part_of_key": None, "part_position": 0}
    key = url_key(url)
    work = Resource.objects.filter(addresses__topic=resource.topic_id, addresses__key=key).first()
    if work == resource:
        raise ValidationError({"part_of_url": "A resource cannot be a part of itself."})
    is_same_work = key == resource.part_of_key
    title = changed.get("part_of_title", resource.part_of_title if is_same_work or not work else "")
    if not (title := title or (work.title if work else "")):
        raise ValidationError({"part_of_title": "Give the title of the larger work too."})
    return {"part_of_title": title, "part_of_key": key, "part_position": resource.part_position if is_same_work else 0}


def _checked(resource: Resource, name: str, value: Any) -> Any:
    if name not in EDITABLE_FIELDS:
        raise ValidationError({name: "This field cannot be edited."})
    if name in CATEGORY_FIELDS:
        if value and value.topic_id != resource.topic_id:
            raise ValidationError({name: "This category belongs to another topic."})
        return value.pk if value else None
    try:
        if name == "place_country":
            return _country(value)
        if name == "superseded_by":
            return checked_successor(resource, value or "")
        is_address = name == "url" or (name == "part_of_url" and value)
        return typed_address(value) if is_address else field(name).clean(value, resource)
    except BadUrl as error:
        raise ValidationError({name: str(error)}) from None
    except ValidationError as error:
        raise ValidationError({name: error.messages}) from None


def _country(code: str) -> str:
    if code and not (len(code) == 2 and code.isascii() and code.isalpha()):
        raise ValidationError("Write a country as its two-letter code, such as NO for Norway.")
    return code and (country_code(code) or code.upper())
