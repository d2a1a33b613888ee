"""The pages on which a moderator merges resources and separates addresses."""

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from catalog.admin.access import for_moderators
from catalog.admin.bulk import MAX_MERGED_AT_ONCE
from catalog.models import Address, Resource
from catalog.moderation.decisions import Conflict
from catalog.moderation.merge import merge as merge_resources
from catalog.moderation.merge import separate as separate_address

RESOURCE_PAGE = "admin:catalog_resource_change"


class Chosen(forms.Form):
    resource = forms.ModelMultipleChoiceField(Resource.objects.filter(merged_into=None).order_by("status", "pk"))


def merge(request: HttpRequest, user: User) -> HttpResponse:
    chosen = Chosen(request.GET)
    resources = list(chosen.cleaned_data["resource"].prefetch_related("addresses")) if chosen.is_valid() else []
    if not 2 <= len(resources) <= MAX_MERGED_AT_ONCE or len({resource.topic_id for resource in resources}) > 1:
        messages.error(request, f"Choose from 2 to {MAX_MERGED_AT_ONCE} resources of one topic, none of them merged.")
        return redirect("admin:catalog_resource_changelist")
    if keeper := next((each for each in resources if str(each.pk) == request.POST.get("keeper")), None):
        try:
            _merge_all(request, user, resources, keeper)
        except Conflict as conflict:
            messages.error(request, f"Nothing was merged. {conflict}")
            return redirect(request.get_full_path())
        messages.success(request, f"{len(resources)} resources are now one. Separate an address to reverse that.")
        return redirect(RESOURCE_PAGE, keeper.pk)
    context = {"title": "Merge resources", "resources": resources}
    return render(request, "moderating/merge.html", admin.site.each_context(request) | context)


@transaction.atomic
def _merge_all(request: HttpRequest, user: User, resources: list[Resource], keeper: Resource) -> None:
    if any(str(each.version) != request.POST.get(f"version-{each.pk}") for each in resources):
        raise Conflict("Someone else changed one of these while you had them open. Look at them again.")
    for copy in resources:
        if copy != keeper:
            merge_resources(copy, keeper, user)


def separate(request: HttpRequest, user: User, pk: int) -> HttpResponse:
    address = get_object_or_404(Address.objects.select_related("resource"), pk=pk)
    if request.method != "POST":
        context = {"title": "Separate an address", "address": address}
        return render(request, "moderating/separate.html", admin.site.each_context(request) | context)
    try:
        decision = separate_address(address, user)
    except Conflict as conflict:
        messages.error(request, str(conflict))
        return redirect(RESOURCE_PAGE, address.resource_id)
    messages.success(request, f"This is now a resource of its own, apart from “{address.resource}”.")
    return redirect(RESOURCE_PAGE, decision.resource_id)


urlpatterns = [
    path("merge/", for_moderators(merge), name="merge"),
    path("separate/<int:pk>/", for_moderators(separate), name="separate"),
]
