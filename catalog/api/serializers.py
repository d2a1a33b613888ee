"""What the API answers, each beside the description of it that the OpenAPI schema is made from."""

from collections.abc import Sequence
from typing import Any

from django.db.models import prefetch_related_objects
from django.http import HttpRequest
from django.urls import reverse
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from canon.cameras import CameraKind
from catalog.cameras import thumbnail_path
from catalog.fields import FIELD_NAMES, PLAIN_FIELDS, ResourceField, ValueKind
from catalog.models import Camera, OwnField, Resource, Topic
from catalog.moderation.snapshots import ResourceSnapshot
from catalog.record import Record, load_successors, records_of, review_details
from catalog.search.lookup import public_fields
from catalog.search.request import FACETS


def _text(help_text: str = "") -> serializers.CharField:
    return serializers.CharField(allow_null=True, help_text=help_text)


def _texts(help_text: str = "") -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), help_text=help_text)


def _output_for(field: ResourceField) -> Any:
    if field.kind is ValueKind.NAMES:
        return _texts()
    if field.kind is ValueKind.SUCCESSOR:
        return _text("The address of the resource that replaces it. Visitors are told only of an approved one.")
    return _text("2021, 2021-08 or 2021-08-31." if field.kind is ValueKind.DATE else "")


@extend_schema_field({"oneOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]})
class OwnValueField(serializers.JSONField):
    """A text, or a list of them if the field holds several."""


class KeywordCount(serializers.Serializer[Any]):
    keyword = serializers.CharField()
    count = serializers.IntegerField()


class PlaceSerializer(serializers.Serializer[Any]):
    name = _text()
    country = _text("An ISO 3166-1 code.")
    lat = serializers.FloatField(allow_null=True)
    lon = serializers.FloatField(allow_null=True)
    source = _text()  # type: ignore[assignment]


class PartOfSerializer(serializers.Serializer[Any]):
    title = _text()
    url = serializers.CharField(allow_null=True, help_text="Null for a work that is not online.")


class ShownCamera(serializers.Serializer[Any]):
    url = serializers.CharField(help_text="Of its image, stream or player.")
    kind = serializers.CharField(help_text=f"One of {', '.join(CameraKind)}.")
    label = _text()  # type: ignore[assignment]
    state = serializers.CharField(help_text=f"One of {', '.join(Camera.State.values)}.")
    checked = serializers.DateTimeField(allow_null=True)
    interval_seconds = serializers.IntegerField(allow_null=True, help_text="An estimate of how often it updates.")
    thumbnail_url = _text("On this site, once the resource is approved.")


class PublicResource(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    url = serializers.CharField()
    other_urls = _texts()
    categories = _texts("Names, the primary first.")
    keywords = KeywordCount(many=True)
    part_of = PartOfSerializer(allow_null=True, help_text="The book or manual that it is a part of.")
    corporate_authors = _texts("Those of the authors that are organisations.")
    referrals = serializers.IntegerField(help_text="How many pages link to it.")
    place = PlaceSerializer(allow_null=True)
    cameras = ShownCamera(many=True)
    site = serializers.CharField()
    format = _text()
    health = serializers.ChoiceField(Resource.Health.choices)
    archived_url = _text()
    added = serializers.DateTimeField(allow_null=True, help_text="When it was approved.")
    version = serializers.IntegerField(help_text="Rises with each decision.")
    page_url = serializers.CharField(help_text="Its page on this site, once it is approved.")

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields() | {field.name: _output_for(field) for field in PLAIN_FIELDS}
        about = "The values of the topic's own fields, by slug. Visitors see only the public ones."
        fields["fields"] = serializers.DictField(child=OwnValueField(allow_null=True), help_text=about)
        return {name: fields[name] for name in ("id", *FIELD_NAMES, "fields", *fields)}


def resource_replies(
    resources: Sequence[Resource], topic: Topic, request: HttpRequest, own_fields: Sequence[OwnField] | None = None
) -> list[Record]:
    """With the topic's public fields, unless `own_fields` are given."""
    own_fields = public_fields(topic.pk) if own_fields is None else own_fields
    load_successors(resources)
    if topic.shows_cameras:
        prefetch_related_objects(resources, "cameras")
    pages = request.build_absolute_uri(reverse("site:resource", args=[topic.slug, 0])).removesuffix("0/")
    return [
        {
            "id": resource.pk,
            **record,
            "cameras": _cameras(resource, topic, request),
            "site": resource.site,
            "format": resource.format or None,
            "health": resource.health,
            "archived_url": resource.archived_url or None,
            "added": resource.decided_at if resource.status == Resource.Status.APPROVED else None,
            "version": resource.version,
            "page_url": f"{pages}{resource.pk}/",
        }
        for resource, record in zip(resources, records_of(resources, {topic.pk: own_fields}), strict=True)
    ]


def _cameras(resource: Resource, topic: Topic, request: HttpRequest) -> list[Record]:
    def thumbnail_url(camera: Camera) -> str | None:
        path = thumbnail_path(topic, camera) if resource.status == Resource.Status.APPROVED else None
        return path and request.build_absolute_uri(path)

    return [
        {
            "url": camera.url,
            "kind": camera.kind,
            "label": camera.label or None,
            "state": camera.state,
            "checked": camera.checked_at,
            "interval_seconds": camera.interval_seconds,
            "thumbnail_url": thumbnail_url(camera),
        }
        for camera in (resource.cameras.all() if topic.shows_cameras else ())
    ]


class ReviewedResource(PublicResource):
    status = serializers.ChoiceField(Resource.Status.choices)
    rejection = _text()
    score = serializers.FloatField(help_text="0 to 1. It orders the queue, and is not a chance.")
    reason = _text("Why it was queued.")
    doubtful = _texts("The names of the fields that are guesses.")
    set_aside = _text(f"Why it is kept out of the queue: one of {', '.join(Resource.Aside.values)}.")
    snapshot = serializers.CharField(help_text="Send it with an approval, to publish exactly this record.")


def reviewed_replies(resources: Sequence[Resource], topic: Topic, request: HttpRequest) -> list[Record]:
    prefetch_related_objects(resources, "flags")
    replies = resource_replies(resources, topic, request, list(topic.own_fields.all()))
    return [
        reply
        | {"status": r.status, "rejection": r.rejection or None, "score": r.score, "reason": r.reason or None}
        | {"superseded_by": r.superseded_by or None}
        | review_details(r)
        | {"snapshot": ResourceSnapshot.of(r).token()}
        for r, reply in zip(resources, replies, strict=True)
    ]


class MeasuredResource(PublicResource):
    distance_km = serializers.FloatField(allow_null=True, help_text="From the search's point, if it has one.")


class FoundResource(MeasuredResource):
    snippet = serializers.CharField(allow_blank=True, help_text="HTML: escaped text, with the matches in <mark>.")


class FacetValue(serializers.Serializer[Any]):
    value = serializers.CharField(help_text="Send it back in the parameter of the facet's name.")
    count = serializers.IntegerField()


class FacetCounts(serializers.Serializer[Any]):
    """Each of the topic's own facets is here too, under a name such as field_audience."""

    def get_fields(self) -> dict[str, Any]:
        return {facet: FacetValue(many=True) for facet in FACETS}


class UnderstoodPlace(serializers.Serializer[Any]):
    words = serializers.CharField(allow_blank=True, help_text="The rest of the query.")
    name = serializers.CharField()
    region = _text()
    country = _text()
    lat = serializers.FloatField(allow_null=True)
    lon = serializers.FloatField(allow_null=True)
    radius_km = serializers.FloatField(allow_null=True, help_text="Null for a whole region or country.")


class SearchReply(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    partial_count = serializers.IntegerField(help_text="How many of them lack some of a short query's words.")
    next = _text()
    previous = _text()
    did_you_mean = _text()
    place = UnderstoodPlace(allow_null=True, help_text="The place that the query was taken to name.")
    states = _texts("The states of cameras that the query was taken to ask for, as in “live cams”.")
    results = FoundResource(many=True)
    facets = FacetCounts()
    truncated_facets = _texts("The facets that have more values than are listed.")


class Completions(serializers.Serializer[Any]):
    completions = _texts()
