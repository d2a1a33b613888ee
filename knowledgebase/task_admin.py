"""django-q's lists, for owners to look at. Whoever could edit a schedule or resend a task could run any function."""

from typing import Any

import django_q.admin  # noqa: F401 - it registers the pages that are replaced here
from django.apps import apps
from django.contrib import admin
from django.http import HttpRequest


class OwnersMayLook:
    actions = None

    def has_module_permission(self, request: HttpRequest) -> bool:
        return bool(request.user.is_superuser)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return bool(request.user.is_superuser)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission


def lock_task_pages() -> None:
    for model in filter(admin.site.is_registered, apps.get_app_config("django_q").get_models()):
        stock = type(admin.site.get_model_admin(model))
        admin.site.unregister(model)
        admin.site.register(model, type(stock.__name__, (OwnersMayLook, stock), {}))
