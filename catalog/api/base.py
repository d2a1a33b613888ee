"""What every API view shares: its topic, its permission and its errors."""

from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError as DjangoValidationError
from django.http import Http404
from django.utils.functional import cached_property
from drf_spectacular.utils import OpenApiResponse
from rest_framework import exceptions, serializers, status
from rest_framework.generics import GenericAPIView
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response

from catalog.db.prepared import PreparedQuery
from catalog.models import Topic
from catalog.moderation.decisions import Conflict
from catalog.search.request import MAX_PAGE_SIZE, PAGE_SIZE

_topics = PreparedQuery(lambda slug: Topic.objects.defer("logo").filter(slug=str(slug)))


class Problem(serializers.Serializer[Any]):
    detail = serializers.CharField()


READ_PROBLEMS: dict[int, Any] = {
    400: OpenApiResponse({"type": "object"}, "What is wrong, by parameter or field."),
    401: OpenApiResponse(Problem, "The token is missing or wrong."),
    404: OpenApiResponse(Problem, "There is no such topic, resource or page."),
    429: OpenApiResponse(Problem, "Too many requests. Retry-After says how long to wait."),
    503: OpenApiResponse(Problem, "Search is being prepared, or the site is busy. Retry-After says how long to wait."),
}
GUARDED_PROBLEMS = READ_PROBLEMS | {403: OpenApiResponse(Problem, "The token's account lacks the permission.")}


class Pages(PageNumberPagination):
    page_size = PAGE_SIZE
    page_size_query_param = "page_size"
    max_page_size = MAX_PAGE_SIZE


class TopicView(GenericAPIView[Any]):
    """A view of one topic. Each method needs the permission that `needs` names, if any."""

    needs: dict[str, str] = {}

    @cached_property
    def topic(self) -> Topic:
        if not (found := _topics(self.kwargs["slug"])):
            raise Http404("No Topic matches the given query.")
        return found[0]

    @property
    def user(self) -> User:
        if not isinstance(self.request.user, User):
            raise exceptions.NotAuthenticated
        return self.request.user

    def check_permissions(self, request: Request) -> None:
        permission = self.needs.get("GET" if request.method == "HEAD" else str(request.method))
        if permission and not self.user.has_perm(permission):
            raise exceptions.PermissionDenied(f"This needs the permission {permission}.")

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, Conflict):
            return Response({"detail": str(exc)}, status.HTTP_409_CONFLICT)
        if isinstance(exc, DjangoValidationError):
            exc = exceptions.ValidationError(serializers.as_serializer_error(exc))
        return super().handle_exception(exc)
