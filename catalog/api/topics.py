"""The topics and their categories."""

from typing import Any

from django.db.models import Prefetch, prefetch_related_objects
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from catalog.api.base import READ_PROBLEMS, Pages, TopicView
from catalog.models import Category, Topic
from catalog.search.lookup import public_categories


class CategorySerializer(serializers.ModelSerializer[Category]):
    class Meta:
        model = Category
        fields = read_only_fields = ["slug", "name", "description"]


class TopicSerializer(serializers.ModelSerializer[Topic]):
    categories = CategorySerializer(many=True, read_only=True)
    resources_url = serializers.HyperlinkedIdentityField("api:resources", lookup_field="slug")
    page_url = serializers.HyperlinkedIdentityField("site:topic", lookup_field="slug")

    class Meta:
        model = Topic
        fields = ["slug", "name", "kind", "description", "categories", "resources_url", "page_url"]


@extend_schema_view(
    get=extend_schema(operation_id="list_topics", tags=["Reading"], responses={200: TopicSerializer} | READ_PROBLEMS)
)
class TopicsView(ListAPIView[Any]):
    """Every topic of this knowledge base."""

    queryset = (
        Topic.objects.defer("logo").prefetch_related(Prefetch("categories", public_categories())).order_by("name", "pk")
    )
    serializer_class = TopicSerializer
    pagination_class = Pages


class OneTopicView(TopicView):
    serializer_class = TopicSerializer

    @extend_schema(operation_id="read_topic", tags=["Reading"], responses={200: TopicSerializer} | READ_PROBLEMS)
    def get(self, request: Request, slug: str) -> Response:
        """One topic, with its categories."""
        prefetch_related_objects([self.topic], Prefetch("categories", public_categories()))
        return Response(self.get_serializer(self.topic).data)
