"""Topics and what describes them, as stock lists. Whatever needs more care is done in the workspace."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from catalog.models import Category, Example, Keyword, Topic
from crawler.admin.large_lists import M
from crawler.control import state
from crawler.models import SeedQuery
from crawler.views.base import address
from crawler.views.categories import CategoryForm
from crawler.views.keywords import KeywordForm
from crawler.views.topic_settings import start_crawl


class InWorkspace(admin.ModelAdmin[M]):
    """Deleting one of these can touch any number of resources, so it is a job, which the workspace starts."""

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        return {name: action for name, action in super().get_actions(request).items() if name != "delete_selected"}

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        return redirect(self.deleted_at(self.row(request, object_id)))

    def deleted_at(self, row: M) -> str:
        raise NotImplementedError

    def row(self, request: HttpRequest, object_id: str) -> M:
        if row := self.get_object(request, object_id):
            return row
        raise Http404


class PartOfTopic(admin.ModelAdmin[M]):
    """Stays in the topic that it was made in, and tells that topic's workers when it changes."""

    list_select_related = ("topic",)

    def get_readonly_fields(self, request: HttpRequest, obj: M | None = None) -> list[str]:
        return [*self.readonly_fields, *(["topic"] if obj else [])]

    def save_model(self, request: HttpRequest, obj: Any, form: ModelForm[M], change: bool) -> None:
        obj.save()
        obj.topic.revise()

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        obj.delete()
        obj.topic.revise()

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[M]) -> None:
        topics = list(Topic.objects.filter(pk__in=queryset.values("topic")))
        queryset.delete()
        for topic in topics:
            topic.revise()


@admin.register(Topic)
class TopicAdmin(InWorkspace[Topic]):
    list_display = ("name", "slug", "kind", "crawl_state", "to_review", "published")
    list_filter = ("kind", "crawl__running")
    search_fields = ("name", "slug", "description")
    actions = ("start", "pause")

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        return redirect("curate:new")

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        page = "curate:settings" if self.has_change_permission(request) else "curate:home"
        return redirect(address(page, self.row(request, object_id)))

    def deleted_at(self, row: Topic) -> str:
        return address("curate:delete", row)

    @admin.display(description="crawl")
    def crawl_state(self, topic: Topic) -> str:
        return state.standing(topic).state.capitalize()

    def to_review(self, topic: Topic) -> int:
        return topic.resources.queued().count()

    def published(self, topic: Topic) -> int:
        return topic.resources.public().count()

    @admin.action(description="Start crawling the selected topics", permissions=["change"])
    def start(self, request: HttpRequest, topics: QuerySet[Topic]) -> None:
        for topic in topics:
            start_crawl(request, topic)

    @admin.action(description="Pause the selected topics", permissions=["change"])
    def pause(self, request: HttpRequest, topics: QuerySet[Topic]) -> None:
        for topic in topics:
            state.pause(topic)
        self.message_user(request, f"Topics paused: {len(topics)}.")


@admin.register(Keyword)
class KeywordAdmin(PartOfTopic[Keyword]):
    form = KeywordForm
    fields = ("topic", "text", "role", "aliases", "capitals_only")
    list_display = ("text", "role", "other_spellings", "topic")
    list_filter = ("topic", "role", "capitals_only")
    search_fields = ("text", "aliases")
    ordering = ("topic", "role", "text")

    @admin.display(description="aliases")
    def other_spellings(self, keyword: Keyword) -> str:
        return ", ".join(keyword.aliases)


@admin.register(Category)
class CategoryAdmin(InWorkspace[Category], PartOfTopic[Category]):
    form = CategoryForm
    fields = ("topic", "name", "description", "keywords", "position")
    list_display = ("name", "slug", "description", "topic")
    list_filter = ("topic",)
    search_fields = ("name", "description", "keywords")
    ordering = ("topic", "position", "pk")

    def deleted_at(self, row: Category) -> str:
        return address("curate:category", row.topic, row.pk)


@admin.register(Example)
class ExampleAdmin(PartOfTopic[Example]):
    fields = ("topic", "name", "title", "on_topic", "category", "text")
    readonly_fields = ("name", "text")
    list_display = ("__str__", "name", "on_topic", "category", "topic")
    list_filter = ("topic", "on_topic", ("category", admin.RelatedOnlyFieldListFilter))
    list_select_related = ("topic", "category")  # type: ignore[assignment]
    search_fields = ("title", "name", "text")

    def has_add_permission(self, request: HttpRequest) -> bool:
        """They are read from documents, in the workspace."""
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Example]:
        return super().get_queryset(request).defer("text")

    def get_form(self, request: HttpRequest, obj: Example | None = None, change: bool = False, **options: Any) -> Any:
        form = super().get_form(request, obj, change, **options)
        if obj and (category := form.base_fields.get("category")):
            category.queryset = obj.topic.categories.all()  # type: ignore[attr-defined]
        return form


@admin.register(SeedQuery)
class SeedQueryAdmin(PartOfTopic[SeedQuery]):
    readonly_fields = ("ran_at", "outcome")
    list_display = ("text", "ran_at", "outcome", "topic")
    list_filter = ("topic", ("ran_at", admin.EmptyFieldListFilter))
    search_fields = ("text", "outcome")
