"""What lets a stock admin list answer quickly over millions of rows: it never counts or searches them all unasked."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar, TypeVar
from urllib.parse import urlencode

from django.contrib import admin, messages
from django.contrib.admin.views.main import ChangeList
from django.core.paginator import Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import capfirst

from catalog.models import Topic
from crawler.services.stats import MAX_COUNTED
from crawler.views.base import CURATE

MAX_LISTED = MAX_COUNTED  # so that a figure on the dashboard stops where its list does
MAX_SEARCHED = 20_000
MAX_SCATTERED = 4000  # searched, of rows that lie all over their table
MAX_FOUND = 1000

M = TypeVar("M", bound=Model)


def list_link(model: type[Model], text: str, **filters: object) -> str:
    page = reverse(f"admin:crawler_{model._meta.model_name}_changelist")
    return format_html('<a href="{}?{}">{}</a>', page, urlencode(filters), text)


class BoundedPaginator(Paginator[Any]):
    object_list: QuerySet[Any]

    @cached_property
    def count(self) -> int:
        return self.object_list.order_by().values("pk")[:MAX_LISTED].count()

    @property
    def is_cut_short(self) -> bool:
        return self.count == MAX_LISTED


class TopicFilter(admin.SimpleListFilter):
    """Always one topic, the first unless another is chosen, since the indexes begin with the topic."""

    title = parameter_name = "topic"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin[Any]) -> list[tuple[str, str]]:
        return list(Topic.objects.values_list("slug", "name"))

    def value(self) -> str:
        return super().value() or next((slug for slug, _ in self.lookup_choices), "")

    def choices(self, changelist: ChangeList) -> Iterator[Any]:
        _everything, *topics = super().choices(changelist)
        return iter(topics)

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(topic=self.chosen(request))

    @staticmethod
    def chosen(request: HttpRequest) -> Topic | None:
        slug = request.GET.get("topic")
        return (Topic.objects.filter(slug=slug) if slug else Topic.objects).first()


class ReachFilter(admin.SimpleListFilter):
    """Holds the choice that LargeAdmin.sift reads."""

    title, parameter_name = "reach of the search", "reach"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin[Any]) -> list[tuple[str, str]]:
        return [("all", "The whole list (slow)")] if self.value() else []

    def choices(self, changelist: ChangeList) -> Iterator[Any]:
        start, *others = super().choices(changelist)
        return iter([start | {"display": "The start of the list"}, *others])

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset


class LargeAdmin(admin.ModelAdmin[M]):
    """Rows that the crawler owns. People read them, and change them only through actions."""

    paginator = BoundedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    sortable_by: ClassVar[tuple[str, ...]] = ()
    list_select_related: ClassVar[tuple[str, ...]] = ()  # a join could cost the index its use
    list_per_page = 50
    change_list_template = "admin/crawler/large_list.html"

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        title = capfirst(self.opts.verbose_name_plural)
        return super().changelist_view(
            request, {"title": title, "is_nav_sidebar_enabled": False} | (extra_context or {})
        )

    def has_curate_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(CURATE)

    def has_view_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return super().has_view_permission(request, obj) or self.has_curate_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        """Only along with their topic, for which the admin asks this too."""
        view = request.resolver_match
        is_own_page = view and str(view.url_name).startswith(f"{self.opts.app_label}_{self.opts.model_name}_")
        return not is_own_page and request.user.has_perm("catalog.delete_topic")

    def chosen(self, request: HttpRequest, queryset: QuerySet[M], field: str = "pk") -> list[Any]:
        """A field of the rows that an action is for. None, with a message, if they are too many."""
        values = list(queryset.order_by().values_list(field, flat=True)[: MAX_LISTED + 1])
        if len(values) <= MAX_LISTED:
            return values
        self.message_user(request, f"That is more than {MAX_LISTED:,}. Narrow the list first.", messages.ERROR)
        return []

    def sift(
        self, request: HttpRequest, rows: QuerySet[M], fields: Sequence[str], term: str, *, is_scattered: bool = False
    ) -> QuerySet[M]:
        """The rows that hold all the words. No index can serve that, so only the start of a long list is read."""
        most = None if "reach" in request.GET else MAX_SCATTERED if is_scattered else MAX_SEARCHED
        words, found, read = term.casefold().split(), [], 0
        for pk, *texts in rows.prefetch_related(None).values_list("pk", *fields)[:most].iterator():
            read += 1
            text = " ".join(texts).casefold()
            if all(word in text for word in words):
                found.append(pk)
                if len(found) == MAX_FOUND:
                    self.message_user(request, f"Here are the first {MAX_FOUND:,} matches.", messages.WARNING)
                    break
        if read == most:
            notice = 'Only the first {} of this list were searched. <a href="?{}&amp;reach=all">Search them all</a>.'
            self.message_user(request, format_html(notice, f"{most:,}", request.GET.urlencode()), messages.WARNING)
        return self.get_queryset(request).filter(pk__in=found)
