"""Reading the review queue."""

import django_filters
from django.db.models import Q, QuerySet
from django_filters.rest_framework import DjangoFilterBackend, FilterSet
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from catalog.api.base import GUARDED_PROBLEMS, Pages, TopicView
from catalog.api.serializers import ReviewedResource, reviewed_replies
from catalog.models import Category, Resource
from catalog.moderation.queue import in_review_order


class QueueFilter(FilterSet):  # type: ignore[misc]
    title = django_filters.CharFilter(lookup_expr="icontains", help_text="A part of the title.")
    category = django_filters.CharFilter(method="in_category", help_text="A category's slug or name.")
    min_score = django_filters.NumberFilter("score", "gte", help_text="From 0 to 1.")

    class Meta:
        model = Resource
        fields = ["site", "type", "language", "origin"]

    def in_category(self, rows: QuerySet[Resource], name: str, value: str) -> QuerySet[Resource]:
        named = Q(slug=value) | Q(name__iexact=value) | Q(parent__slug=value) | Q(parent__name__iexact=value)
        categories = Category.objects.filter(named)
        return rows.filter(Q(primary_category__in=categories) | Q(secondary_category__in=categories))


class QueueView(TopicView):
    queryset = Resource.objects.none()  # tells the schema which model the filters are for
    filter_backends = [DjangoFilterBackend]
    filterset_class = QueueFilter
    pagination_class = Pages
    needs = {"GET": "catalog.view_resource"}

    @extend_schema(
        operation_id="list_queue", tags=["Reviewing"], responses={200: ReviewedResource(many=True)} | GUARDED_PROBLEMS
    )
    def get(self, request: Request, slug: str) -> Response:
        """What awaits a moderator, in review order. Needs `catalog.view_resource`."""
        queue = self.filter_queryset(Resource.objects.all())
        ids = self.paginate_queryset(list(in_review_order(self.topic, queue))) or []
        found = queue.select_related("primary_category", "secondary_category").in_bulk(ids)
        return self.get_paginated_response(
            reviewed_replies([found[pk] for pk in ids if pk in found], self.topic, request)
        )
