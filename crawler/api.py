"""The part of the REST API that steers a crawl."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from canon.urls import BadUrl, typed_address
from catalog.api.base import GUARDED_PROBLEMS, Pages, TopicView
from crawler.control import state
from crawler.models import Url
from crawler.pipeline import seeds

MAX_SEEDS_AT_ONCE = 10_000


class SeedAddressField(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        try:
            return typed_address(super().to_internal_value(data))
        except BadUrl as error:
            raise serializers.ValidationError(str(error)) from None


class SeedSerializer(serializers.Serializer[Any]):
    url = serializers.CharField(source="address")
    state = serializers.ChoiceField(Url.State.choices)
    reason = serializers.CharField()


class NewSeedsSerializer(serializers.Serializer[Any]):
    urls = serializers.ListField(child=SeedAddressField(), write_only=True, min_length=1, max_length=MAX_SEEDS_AT_ONCE)
    added = serializers.IntegerField(read_only=True, help_text="How many were not seeds already.")


class CrawlSerializer(serializers.Serializer[Any]):
    running = serializers.BooleanField()
    standing = serializers.ChoiceField([each.value for each in state.State], read_only=True)
    why = serializers.CharField(read_only=True)
    pages = serializers.IntegerField(read_only=True, help_text="How many have been fetched.")


@extend_schema(tags=["Crawling"])
class SeedsView(TopicView):
    serializer_class = NewSeedsSerializer
    pagination_class = Pages
    needs = {"GET": "crawler.view_url", "POST": "crawler.add_url"}

    @extend_schema(operation_id="list_seeds", responses={200: SeedSerializer(many=True)} | GUARDED_PROBLEMS)
    def get(self, request: Request, slug: str) -> Response:
        """The seeds, and what became of each. Needs `crawler.view_url`."""
        page = self.paginate_queryset(seeds.seeds_of(self.topic))
        return self.get_paginated_response(SeedSerializer(page, many=True).data)

    @extend_schema(operation_id="add_seeds", responses={200: NewSeedsSerializer} | GUARDED_PROBLEMS)
    def post(self, request: Request, slug: str) -> Response:
        """Add seeds: all of them or, if one is not a web address, none. Needs `crawler.add_url`."""
        sent = NewSeedsSerializer(data=request.data)
        sent.is_valid(raise_exception=True)
        return Response({"added": seeds.add_seeds(self.topic, sent.validated_data["urls"])})


@extend_schema(tags=["Crawling"], responses={200: CrawlSerializer} | GUARDED_PROBLEMS)
class CrawlView(TopicView):
    serializer_class = CrawlSerializer
    needs = {"GET": "catalog.view_topic", "PUT": "catalog.change_topic"}

    @extend_schema(operation_id="read_crawl")
    def get(self, request: Request, slug: str) -> Response:
        """How the crawl stands. Needs `catalog.view_topic`."""
        return self._standing()

    @extend_schema(operation_id="start_or_pause_crawl")
    def put(self, request: Request, slug: str) -> Response:
        """Start or pause the crawl. Needs `catalog.change_topic`."""
        sent = CrawlSerializer(data=request.data)
        sent.is_valid(raise_exception=True)
        (state.start if sent.validated_data["running"] else state.pause)(self.topic)
        return self._standing()

    def _standing(self) -> Response:
        crawl, standing = state.crawl_of(self.topic), state.standing(self.topic)
        return Response(
            {"running": crawl.running, "standing": standing.state, "why": standing.why, "pages": crawl.pages}
        )


app_name = "crawler-api"
urlpatterns = [
    path("topics/<slug:slug>/crawl/", CrawlView.as_view(), name="crawl"),
    path("topics/<slug:slug>/seeds/", SeedsView.as_view(), name="seeds"),
]
