"""The filters beside the list of resources. None of them reads the resources to find its choices."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from catalog.models import Category, Resource


class AsideFilter(admin.SimpleListFilter):
    title = "set aside"
    parameter_name = "aside"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("no", "Not set aside"), ("yes", "Set aside, for any cause"), *Resource.Aside.choices]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Resource]) -> QuerySet[Resource]:
        causes = {"no": [""], "yes": Resource.Aside.values}.get(self.value() or "", [self.value()])
        return queryset.filter(aside__in=causes) if self.value() else queryset


class FlagFilter(admin.SimpleListFilter):
    title = "flag"
    parameter_name = "flagged"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", "Needs attention")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Resource]) -> QuerySet[Resource]:
        return queryset & Resource.objects.flagged() if self.value() else queryset


class CategoryFilter(admin.SimpleListFilter):
    """Primary or secondary."""

    title = "category"
    parameter_name = "category"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        rows = list(
            Category.objects.order_by("topic__name", "position", "pk").values("pk", "name", "topic", "topic__name")
        )
        if topic := request.GET.get("topic__id__exact"):
            rows = [row for row in rows if str(row["topic"]) == topic]
        wording = "{topic__name}: {name}" if len({row["topic"] for row in rows}) > 1 else "{name}"
        return [*((str(row["pk"]), wording.format(**row)) for row in rows), ("none", "None")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Resource]) -> QuerySet[Resource]:
        chosen = self.value()
        if not chosen:
            return queryset
        if chosen == "none":
            return queryset.filter(primary_category=None)
        if chosen not in dict(self.lookup_choices):
            return queryset.none()
        return queryset.filter(Q(primary_category=chosen) | Q(secondary_category=chosen))
