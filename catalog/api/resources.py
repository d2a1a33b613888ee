"""Reading one resource, and a moderator's changes to it."""

from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from catalog.api.base import GUARDED_PROBLEMS, READ_PROBLEMS, Problem, TopicView
from catalog.api.edits import EditSerializer, VersionedSerializer
from catalog.api.serializers import PublicResource, ReviewedResource, resource_replies, reviewed_replies
from catalog.models import Resource
from catalog.moderation import decisions
from catalog.moderation.snapshots import ResourceSnapshot
from catalog.search.lookup import public_or_keeper

CHANGE_REPLIES = {
    200: ReviewedResource,
    409: OpenApiResponse(Problem, "Someone else has changed it since that version."),
} | GUARDED_PROBLEMS
READ_REPLIES = {302: OpenApiResponse(description="It was merged into the resource at Location.")} | READ_PROBLEMS


def _redirect(request: Request, route: str, keeper: Resource) -> Response:
    """Not permanent, since a merge can be undone."""
    url = request.build_absolute_uri(reverse(route, args=[keeper.topic.slug, keeper.pk]))
    return Response(status=302, headers={"Location": url})


class DecisionSerializer(VersionedSerializer):
    action = serializers.ChoiceField(["approve", "reject", "requeue"])
    rejection = serializers.ChoiceField(Resource.Rejection.choices, default=Resource.Rejection.OFF_TOPIC.value)
    snapshot = serializers.CharField(
        required=False, help_text="From the queue. An approval then undoes what the crawler has changed since."
    )

    def validate_snapshot(self, token: str) -> ResourceSnapshot:
        if not (snapshot := ResourceSnapshot.from_token(token)):
            raise serializers.ValidationError("Send the snapshot exactly as the queue gave it.")
        return snapshot


class _ChangeView(TopicView):
    def change(self, pk: int) -> tuple[Resource, dict[str, Any]]:
        """The resource, at the version that the client saw, and the rest of what was sent."""
        resource = get_object_or_404(self.topic.resources, pk=pk)
        serializer = self.get_serializer(data=self.request.data, context={"topic": self.topic})
        serializer.is_valid(raise_exception=True)
        sent = dict(serializer.validated_data)
        resource.version = sent.pop("version", resource.version)
        return resource, sent


class ResourceView(_ChangeView):
    serializer_class = EditSerializer
    needs = {"PATCH": "catalog.change_resource"}

    @extend_schema(operation_id="read_resource", tags=["Reading"], responses={200: PublicResource} | READ_REPLIES)
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """One approved resource."""
        if (resource := public_or_keeper(self.topic, pk)).pk != pk:
            return _redirect(request, "api:resource", resource)
        return Response(resource_replies([resource], self.topic, request)[0])

    @extend_schema(operation_id="edit_resource", tags=["Reviewing"], responses=CHANGE_REPLIES)
    def patch(self, request: Request, slug: str, pk: int) -> Response:
        """Edit a resource of any status. No crawl overwrites an edited field. Needs `catalog.change_resource`."""
        resource, edits = self.change(pk)
        why = edits.pop("why")
        decisions.edit(resource, self.user, edits, why)
        return Response(reviewed_replies([resource], self.topic, request)[0])


class DecisionsView(_ChangeView):
    serializer_class = DecisionSerializer
    needs = {"POST": "catalog.change_resource"}

    @extend_schema(operation_id="decide", tags=["Reviewing"], responses=CHANGE_REPLIES)
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Approve or reject a resource, or put it back in the queue. Needs `catalog.change_resource`."""
        resource, sent = self.change(pk)
        if sent["action"] == "approve":
            with transaction.atomic():
                if snapshot := sent.get("snapshot"):
                    if snapshot.pk != resource.pk:
                        raise serializers.ValidationError({"snapshot": "This snapshot is of another resource."})
                    snapshot.restore()
                decisions.approve(resource, self.user, why=sent["why"])
        elif sent["action"] == "reject":
            decisions.reject(resource, self.user, sent["rejection"], why=sent["why"])
        else:
            decisions.requeue(resource, self.user, sent["why"])
        return Response(reviewed_replies([resource], self.topic, request)[0])


class RelatedView(TopicView):
    @extend_schema(
        operation_id="list_related", tags=["Reading"], responses={200: PublicResource(many=True)} | READ_REPLIES
    )
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """A few approved resources that are like this one."""
        from catalog.search.related import related

        if (resource := public_or_keeper(self.topic, pk)).pk != pk:
            return _redirect(request, "api:related", resource)
        return Response(resource_replies(related(resource), self.topic, request))
