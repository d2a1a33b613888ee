"""An edit as a client sends it: a record's fields, where null means unknown."""

from typing import Any

from rest_framework import serializers

from canon.urls import BadUrl, typed_address
from catalog.api.serializers import OwnValueField
from catalog.fields import FIELD_NAMES, PLAIN_FIELDS, ResourceField, ValueKind
from catalog.models import Category
from catalog.models.own_field import KEY_PREFIX
from catalog.moderation.edits import CATEGORY_FIELDS, MAX_LINE_CHARS, MAX_LIST_ITEMS, MAX_SYNOPSIS_CHARS


def _text(most: int = MAX_LINE_CHARS) -> serializers.CharField:
    return serializers.CharField(required=False, allow_null=True, allow_blank=True, max_length=most)


def _texts(most: int = MAX_LIST_ITEMS) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.CharField(max_length=MAX_LINE_CHARS), required=False, max_length=most
    )


def _input_for(field: ResourceField) -> Any:
    if field.kind is ValueKind.NAMES:
        return _texts()
    if field.kind is ValueKind.CHOICE:
        return serializers.ChoiceField(field.choices, required=False, allow_null=True)
    return _text(MAX_SYNOPSIS_CHARS if field.kind is ValueKind.LONG_TEXT else MAX_LINE_CHARS)


class _NestedEditSerializer(serializers.Serializer[Any]):
    """It replaces a whole value, so a misspelt key would erase something."""

    echoed: tuple[str, ...] = ()  # keys of a reply that may be sent back with the rest, and are ignored

    def to_internal_value(self, data: Any) -> Any:
        values = super().to_internal_value(data)
        if unknown := sorted(set(data) - set(self.fields) - set(self.echoed if values else ())):
            raise serializers.ValidationError({key: ["This field cannot be set here."] for key in unknown})
        return values


class VersionedSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField(
        required=False, help_text="The version that you saw. If it has changed since, nothing is done."
    )
    why = serializers.CharField(default="", allow_blank=True, max_length=MAX_LINE_CHARS)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if unknown := sorted(set(self.initial_data) - set(self.fields)):
            raise serializers.ValidationError(dict.fromkeys(unknown, "This field cannot be set here."))
        return attrs


class PartOfEditSerializer(_NestedEditSerializer):
    title = _text()
    url = serializers.CharField(max_length=MAX_LINE_CHARS, allow_null=True)

    def validate_url(self, url: str | None) -> str | None:
        if url is None:
            return None
        try:
            return typed_address(url)
        except BadUrl as error:
            raise serializers.ValidationError(str(error)) from None


class PlaceEditSerializer(_NestedEditSerializer):
    echoed = ("source",)

    name = _text()
    region = _text()
    country = _text()
    lat = serializers.FloatField(required=False, allow_null=True, min_value=-90, max_value=90)
    lon = serializers.FloatField(required=False, allow_null=True, min_value=-180, max_value=180)


class EditSerializer(VersionedSerializer):
    url = serializers.CharField(required=False)
    categories = _texts(most=len(CATEGORY_FIELDS))
    place = PlaceEditSerializer(required=False, allow_null=True, help_text="Replaces the whole place.")
    part_of = PartOfEditSerializer(required=False, allow_null=True, help_text="The larger work. Null detaches it.")
    corporate_authors = _texts()

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields() | {field.name: _input_for(field) for field in PLAIN_FIELDS}
        about = "The topic's own fields, by slug. Null empties one, and those that are left out stay as they are."
        fields["fields"] = serializers.DictField(child=OwnValueField(allow_null=True), required=False, help_text=about)
        return {name: fields[name] for name in ("version", "why", *FIELD_NAMES, *fields) if name in fields}

    def validate_categories(self, names: list[str]) -> list[Category]:
        known = {key.casefold(): c for c in self.context["topic"].categories.all() for key in (c.name, c.slug)}
        if unknown := [name for name in names if name.casefold() not in known]:
            raise serializers.ValidationError(f"The topic has no category “{unknown[0]}”.")
        return [known[name.casefold()] for name in names]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """The edits as catalog.moderation.decisions takes them."""
        edits: dict[str, Any] = {
            name: "" if value is None else value for name, value in super().validate(attrs).items()
        }
        edits |= {KEY_PREFIX + slug: value for slug, value in edits.pop("fields", {}).items()}
        if "categories" in edits:
            edits |= dict(zip(CATEGORY_FIELDS, [*edits.pop("categories"), None, None], strict=False))
        if "place" in edits:
            place = edits.pop("place") or {}
            edits |= {f"place_{part}": place.get(part) or "" for part in ("name", "region", "country")}
            edits |= {f"place_{part}": place.get(part) for part in ("lat", "lon")}
        if "part_of" in edits:
            work = edits.pop("part_of") or {}
            edits |= {f"part_of_{key}": work.get(key) or "" for key in ("title", "url")}
        return edits
