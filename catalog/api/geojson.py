"""A search as GeoJSON (RFC 7946), for maps and geographic tools."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from catalog.api.base import READ_PROBLEMS, TopicView
from catalog.api.renderers import JsonRenderer
from catalog.api.searching import distance_of, page_link, results_for, search_parameters
from catalog.api.serializers import MeasuredResource, resource_replies

FEATURES_IN_A_PAGE = 1000


class GeoJsonRenderer(JsonRenderer):
    media_type = "application/geo+json"


class Geometry(serializers.Serializer[Any]):
    type = serializers.CharField(help_text="Always Point.")
    coordinates = serializers.ListField(child=serializers.FloatField(), help_text="Longitude, then latitude.")


class Feature(serializers.Serializer[Any]):
    type = serializers.CharField(help_text="Always Feature.")
    id = serializers.IntegerField()
    geometry = Geometry()
    properties = MeasuredResource()


class FeatureCollection(serializers.Serializer[Any]):
    type = serializers.CharField(help_text="Always FeatureCollection.")
    count = serializers.IntegerField(help_text="On all pages.")
    next = serializers.CharField(allow_null=True)
    previous = serializers.CharField(allow_null=True)
    features = Feature(many=True)


class GeoJsonView(TopicView):
    renderer_classes = [GeoJsonRenderer, JsonRenderer]

    @extend_schema(
        operation_id="search_as_geojson",
        tags=["Reading"],
        parameters=search_parameters(FEATURES_IN_A_PAGE, FEATURES_IN_A_PAGE),
        responses={200: FeatureCollection} | READ_PROBLEMS,
    )
    def get(self, request: Request, slug: str) -> Response:
        """The same search as GeoJSON, without the resources that have no point."""
        results = results_for(self.topic, request, FEATURES_IN_A_PAGE, FEATURES_IN_A_PAGE, pinned_only=True)
        resources = [resource for resource in results.resources if resource.point]  # the index may lag
        features = [
            {
                "type": "Feature",
                "id": resource.pk,
                "geometry": {"type": "Point", "coordinates": [resource.place_lon, resource.place_lat]},
                "properties": reply | distance_of(results, resource),
            }
            for resource, reply in zip(resources, resource_replies(resources, self.topic, request), strict=True)
        ]
        links = {"next": page_link(results, request, +1), "previous": page_link(results, request, -1)}
        return Response({"type": "FeatureCollection", "count": results.count, **links, "features": features})
