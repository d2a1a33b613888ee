"""The action that takes ticked resources to the page where they are added to a collection."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from catalog.models import Collection, Resource


@admin.action(description="Add to a collection…")
def add_to_collection(model_admin: Any, request: HttpRequest, queryset: QuerySet[Resource]) -> HttpResponse | None:
    chosen = dict(queryset.values_list("pk", "topic__slug")[: Collection.MAX_ITEMS + 1])
    slugs = set(chosen.values())
    if len(chosen) > Collection.MAX_ITEMS or len(slugs) != 1:
        messages.error(request, f"Choose at most {Collection.MAX_ITEMS} resources, all of one topic.")
        return None
    return redirect(reverse("curate:collect", args=list(slugs), query=[("resource", pk) for pk in chosen]))
