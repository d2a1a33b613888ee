"""What the moderators' own views share."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse

MODERATE = "catalog.change_resource"


def for_moderators(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Check the permission, and call `view(request, user, ...)`."""

    @wraps(view)
    def with_user(request: HttpRequest, **captured: Any) -> HttpResponse:
        return view(request, user_of(request), **captured)

    return admin.site.admin_view(permission_required(MODERATE, raise_exception=True)(with_user))


def user_of(request: HttpRequest) -> User:
    """Nobody reaches the admin without logging in."""
    return cast(User, request.user)
