"""The ordinary admin of resources. It saves nothing itself: every change is a decision."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.views.main import ChangeList
from django.db.models import QuerySet
from django.http import HttpRequest, QueryDict
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.template.loader import render_to_string
from django.urls import URLPattern, reverse
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.timezone import localdate

from catalog.admin import bulk, corrections, duplicates, pins, review
from catalog.admin.access import user_of
from catalog.admin.cards import guesses_in
from catalog.admin.collecting import add_to_collection
from catalog.admin.filters import AsideFilter, CategoryFilter, FlagFilter
from catalog.admin.form_fields import label_for_own
from catalog.admin.forms import NewResourceForm, ResourceForm
from catalog.admin.history import changes_in, history_of
from catalog.admin.verdicts import APPROVE, VERDICTS
from catalog.db.change_log import delete_resources
from catalog.db.chunks import id_chunks
from catalog.exchange.cells import joined
from catalog.fields import PLAIN_FIELDS
from catalog.models import Resource, Topic
from catalog.models.own_field import KEY_PREFIX
from catalog.moderation import decisions, works
from catalog.moderation.chances import chance_of, percentage
from catalog.moderation.corrections import suggested_by
from catalog.moderation.edits import CATEGORY_FIELDS, EDITABLE_FIELDS, PART_FIELDS, PLACE_FIELDS
from catalog.moderation.merge import look_alikes
from catalog.moderation.snapshots import ResourceSnapshot, digests

MAX_TITLE_CHARS = 140  # in the list
MAX_SEARCH_WORDS = 12  # a longer title is found by its first words
MAX_LISTED_FOR_DELETION = 100

_MAIN_FIELDS = ("title", "authors", "corporate_authors", "published", "type", "synopsis")
_OTHER_FIELDS = tuple(field.name for field in PLAIN_FIELDS if field.name not in _MAIN_FIELDS)
# Django would show a list as JSON, so each has a method of ResourceAdmin.
_AS_TEXT = {"authors": "author_names", "corporate_authors": "organisation_names", "author_keywords": "keyword_names"}
_READ_ONLY_FIELDS = [_AS_TEXT.get(name, name) for name in EDITABLE_FIELDS if name != "camera_edits"]


class ResourceList(ChangeList):
    def get_results(self, request: HttpRequest) -> None:
        """Sort ids, and load only the page's rows. A database sorts whole rows many times more slowly."""
        everything = self.queryset
        self.queryset = everything.select_related(None).values_list("pk", flat=True)
        super().get_results(request)
        self.queryset = everything
        self.page_ids = list(self.result_list)
        page = Resource.objects.filter(pk__in=self.page_ids).order_by(*everything.query.order_by)
        self.result_list = page.select_related("primary_category").prefetch_related("flags", "topic__calibration")

    def selectable_ids(self) -> set[int]:
        """Those on this page, and those that “Select all” would add if it is allowed."""
        ids = set(self.page_ids)
        if len(ids) < self.result_count <= bulk.MAX_DECIDED_AT_ONCE:
            ids.update(self.queryset.values_list("pk", flat=True)[: bulk.MAX_DECIDED_AT_ONCE])
            self.result_count = len(ids)  # the crawl may have added some since they were counted
        return ids


@admin.register(Resource)
class ResourceAdmin(admin.ModelAdmin[Resource]):
    list_display = ["heading", "standing", "category", "type", "likelihood", "found"]
    list_filter = ["topic", "status", AsideFilter, FlagFilter, CategoryFilter, "type", "health", "rejection", "origin"]
    list_per_page = 50
    search_fields = ["title", "part_of_title", "url", "authors", "doi"]
    search_help_text = "Words of a title, an author, a DOI or a part of an address."
    ordering = ["-pk"]
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    action_form = bulk.ListedActionForm
    change_list_template = "moderating/resource_list.html"
    change_form_template = "moderating/resource.html"
    fieldsets = [
        (None, {"fields": ["version", "shown", *_MAIN_FIELDS, *CATEGORY_FIELDS]}),
        ("Publication", {"fields": ["url", *_OTHER_FIELDS, *PART_FIELDS]}),
    ]

    class Media:
        css = {"all": ["moderating/moderating.css"]}

    def get_urls(self) -> list[URLPattern]:
        ours = [url for module in (review, corrections, duplicates, pins) for url in module.urlpatterns]
        return [*ours, *super().get_urls()]

    # The list

    def get_changelist(self, request: HttpRequest, **options: Any) -> type[ChangeList]:
        return ResourceList

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        topics = {"topics": Topic.objects.only("slug", "name")}
        response = super().changelist_view(request, topics | (extra_context or {}))
        context = getattr(response, "context_data", None) or {}
        if form := context.get("action_form"):
            # These are read before the rows are, so a row that changes in between is left alone.
            form.initial["as_of"] = " ".join(digests(context["cl"].selectable_ids()))
        return response

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        return super().get_search_results(request, queryset, " ".join(search_term.split()[:MAX_SEARCH_WORDS]))

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        ours = [*(bulk.action_for(verdict) for verdict in VERDICTS.values() if verdict.in_bulk), bulk.merge]
        ours += [add_to_collection] if request.user.has_perm("catalog.change_topic") else []
        offered = {action.__name__: self.get_action(action) for action in ours if self.has_change_permission(request)}
        return offered | super().get_actions(request)

    @admin.display(description="Resource", ordering="title")
    def heading(self, resource: Resource) -> str:
        where = resource.site
        if resource.part_of_title:
            where = f"Part of {Truncator(resource.part_of_title).chars(MAX_TITLE_CHARS)} · {where}"
        return format_html("{} <small>{}</small>", Truncator(str(resource)).chars(MAX_TITLE_CHARS), where)

    @admin.display(description="Status", ordering="status")
    def standing(self, resource: Resource) -> str:
        return render_to_string("moderating/parts/standing.html", {"resource": resource})

    @admin.display(description="Category")
    def category(self, resource: Resource) -> str | None:
        return resource.primary_category.name if resource.primary_category else None

    @admin.display(description="Chance", ordering="score")
    def likelihood(self, resource: Resource) -> str | None:
        return None if (chance := chance_of(resource)) is None else percentage(chance)

    @admin.display(description="Found", ordering="pk")
    def found(self, resource: Resource) -> Any:
        return localdate(resource.found_at)

    # One resource

    def has_change_permission(self, request: HttpRequest, obj: Resource | None = None) -> bool:
        return super().has_change_permission(request, obj) and not (obj and obj.merged_into_id)

    def get_fieldsets(self, request: HttpRequest, obj: Resource | None = None) -> Any:
        if not obj:
            return [(None, {"fields": NewResourceForm.Meta.fields})]
        own_keys = [own.key for own in obj.topic.own_fields.all()]
        if not self.has_change_permission(request, obj):
            return [(None, {"fields": [*_READ_ONLY_FIELDS, *(["own_field_values"] if own_keys else [])]})]
        return [
            *self.fieldsets,
            *([("This topic’s fields", {"fields": own_keys})] if own_keys else []),
            ("Place", {"fields": PLACE_FIELDS, "classes": [] if obj.topic.has_places else ["collapse"]}),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Resource | None = None) -> Any:
        return [*_AS_TEXT.values(), "own_field_values"]

    @admin.display(description="Authors")
    def author_names(self, resource: Resource) -> str:
        return "; ".join(resource.authors)

    @admin.display(description="Authors that are organisations")
    def organisation_names(self, resource: Resource) -> str:
        return "; ".join(resource.corporate_authors)

    @admin.display(description="Author's keywords")
    def keyword_names(self, resource: Resource) -> str:
        return "; ".join(resource.author_keywords)

    @admin.display(description="This topic’s fields")
    def own_field_values(self, resource: Resource) -> str:
        held = ((own, own.items_in(resource.own_values)) for own in resource.topic.own_fields.all())
        return "\n".join(f"{label_for_own(own)}: {joined(items) or '-'}" for own, items in held)

    def get_form(self, request: HttpRequest, obj: Resource | None = None, change: bool = False, **options: Any) -> Any:
        if obj and "fields" in options:  # the form adds the topic's own fields itself
            options["fields"] = [name for name in options["fields"] if not name.startswith(KEY_PREFIX)]
        return super().get_form(request, obj, change, **options | {"form": ResourceForm if obj else NewResourceForm})

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        """Without the admin's buttons for adding and changing topics and categories."""
        if db_field.is_relation:
            return db_field.formfield()
        return super().formfield_for_dbfield(db_field, request, **options)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **options: Any) -> Any:
        if options.get("obj"):
            resource = Resource.objects.get(pk=options["obj"].pk)  # as stored, without what a refused form put in it
            categories = list(resource.topic.categories.all())
            history = list(history_of(resource))
            latest = history[0] if history and history[0].resource_id == resource.pk else None
            parts = works.parts_of(resource).filter(merged_into=None).prefetch_related("flags")
            context |= {
                "work": works.work_of(resource),
                "parts": [(part, ResourceSnapshot.of(part).token()) for part in parts],
                "guesses": guesses_in(resource),
                "decision": latest,
                "offers": corrections.offers_after(latest, user_of(request)),
                "title": Truncator(str(resource)).chars(MAX_TITLE_CHARS),
                "subtitle": None,
                "resource": resource,
                "verdicts": VERDICTS.values(),
                "keywords": [(found, "") for found in resource.found_keywords.all()],
                "look_alikes": [] if resource.merged_into_id else look_alikes(resource),
                "history": [(decision, changes_in(decision, categories)) for decision in history],
            }
        return super().render_change_form(request, context, *args, **options)

    def save_model(self, request: HttpRequest, obj: Resource, form: Any, change: bool) -> None:
        user, choice = user_of(request), request.POST.get("verdict", "")
        if not change:
            obj.pk = decisions.add(obj.topic, obj.url, user, {"title": obj.title, "synopsis": obj.synopsis}).pk
            return
        if choice in VERDICTS and VERDICTS[choice].in_bulk:
            decision = VERDICTS[choice].give_as_shown(obj, user, form.edits(approving=choice == APPROVE), form.snapshot)
        elif edits := form.edits():
            decision = decisions.edit(obj, user, edits)
        else:
            return
        if done := works.edit_parts(decision, obj, form.shown_parts(), user):
            messages.success(request, f"Your changes reached {done} part{pluralize(done)} too.")
        if suggested_by(decision):
            link = reverse("admin:catalog_resource_change", args=[obj.pk])
            words = "You can <a href='{}'>make the same correction for all finds from {}</a>."
            messages.info(request, format_html(words, link, obj.site))

    def response_post_save_change(self, request: HttpRequest, obj: Resource) -> Any:
        """Back to the topic's own list, for whoever came from there."""
        if "list" not in request.GET:
            return super().response_post_save_change(request, obj)
        return redirect(reverse("curate:resources", args=[obj.topic.slug], query=QueryDict(request.GET["list"])))

    def response_post_save_add(self, request: HttpRequest, obj: Resource) -> Any:
        if "list" not in request.GET:
            return super().response_post_save_add(request, obj)
        return redirect("curate:resources", obj.topic.slug)

    # Deleting

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """What belongs to a resource goes with it, and needs no permission of its own."""
        count = len(objs) if isinstance(objs, list) else objs.count()
        return [str(resource) for resource in objs[:MAX_LISTED_FOR_DELETION]], {"resources": count}, set(), []

    def delete_model(self, request: HttpRequest, obj: Resource) -> None:
        self.delete_queryset(request, Resource.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Resource]) -> None:
        for ids in id_chunks(queryset):
            delete_resources([*ids, *Resource.objects.filter(merged_into__in=ids).values_list("pk", flat=True)])
