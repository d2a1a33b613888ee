"""The topics, with their categories and own fields."""

from typing import Any

from django.db.models import Prefetch, prefetch_related_objects
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from catalog.api.base import READ_PROBLEMS, Pages, TopicView
from catalog.models import Category, OwnField, Topic
from catalog.search.lookup import public_categories


class CategorySerializer(serializers.ModelSerializer[Category]):
    parent = serializers.CharField(  # type: ignore[assignment]
        source="parent.slug", read_only=True, allow_null=True, help_text="The slug of the category that it is under."
    )

    class Meta:
        model = Category
        fields = read_only_fields = ["slug", "name", "description", "parent"]


class OwnFieldSerializer(serializers.ModelSerializer[OwnField]):
    kind = serializers.CharField(read_only=True, help_text=f"One of {', '.join(OwnField.Kind.values)}.")
    choices = serializers.ListField(child=serializers.CharField(), read_only=True)
    facet = serializers.BooleanField(source="is_facet", read_only=True)

    class Meta:
        model = OwnField
        fields = ["slug", "name", "kind", "choices", "facet"]
        read_only_fields = ["slug", "name"]


class TopicSerializer(serializers.ModelSerializer[Topic]):
    categories = CategorySerializer(many=True, read_only=True)
    resources_url = serializers.HyperlinkedIdentityField("api:resources", lookup_field="slug")
    page_url = serializers.HyperlinkedIdentityField("site:topic", lookup_field="slug")

    class Meta:
        model = Topic
        fields = ["slug", "name", "kind", "description", "categories", "resources_url", "page_url"]

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"fields": OwnFieldSerializer(source="own_fields", many=True, read_only=True)}


def _what_is_public() -> list[Any]:
    return [
        Prefetch("categories", public_categories().select_related("parent")),
        Prefetch("own_fields", OwnField.objects.filter(is_public=True)),
    ]


@extend_schema_view(
    get=extend_schema(operation_id="list_topics", tags=["Reading"], responses={200: TopicSerializer} | READ_PROBLEMS)
)
class TopicsView(ListAPIView[Any]):
    """Every topic of this knowledge base."""

    queryset = Topic.objects.defer("logo").prefetch_related(*_what_is_public()).order_by("name", "pk")
    serializer_class = TopicSerializer
    pagination_class = Pages


class OneTopicView(TopicView):
    serializer_class = TopicSerializer

    @extend_schema(operation_id="read_topic", tags=["Reading"], responses={200: TopicSerializer} | READ_PROBLEMS)
    def get(self, request: Request, slug: str) -> Response:
        """One topic, with its categories and its public fields."""
        prefetch_related_objects([self.topic], *_what_is_public())
        return Response(self.get_serializer(self.topic).data)
