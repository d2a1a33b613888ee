"""The lists of URL rules and of workers' slots. Rules are added in the workspace, which previews them."""

import time
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from crawler import jobs
from crawler.admin.large_lists import LargeAdmin, TopicFilter, list_link
from crawler.models import Slot, Url, UrlRule
from crawler.services import exclusions


@admin.register(UrlRule)
class UrlRuleAdmin(LargeAdmin[UrlRule]):
    list_display = ("pattern", "kind", "added_by", "excluded")
    fields = readonly_fields = (*list_display, "topic")
    list_select_related = ("topic",)
    sortable_by = ordering = ("kind", "pattern")
    list_filter = [TopicFilter, "kind"]
    search_fields = ["pattern"]
    actions = ["remove"]
    change_list_template = "admin/crawler/rule_list.html"

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return super().changelist_view(request, {"topic": TopicFilter.chosen(request)})

    def excluded(self, rule: UrlRule) -> str:
        return list_link(Url, "Its URLs", topic=rule.topic.slug, rule=rule.pk)

    @admin.action(description="Remove, and bring back what they excluded", permissions=["curate"])
    def remove(self, request: HttpRequest, queryset: QuerySet[UrlRule]) -> HttpResponse | None:
        if not ((ids := self.chosen(request, queryset)) and (topic := TopicFilter.chosen(request))):
            return None
        back = f"{reverse('admin:crawler_urlrule_changelist')}?topic={topic.slug}"
        return redirect(jobs.start(topic, exclusions.remove, "Removing rules", user=request.user, back=back, rules=ids))


@admin.register(Slot)
class SlotAdmin(LargeAdmin[Slot]):
    list_display = fields = readonly_fields = ("number", "at_work", "worker", "seen_at")
    ordering = ["number"]
    search_fields = ["worker"]

    @admin.display(boolean=True)
    def at_work(self, slot: Slot) -> bool:
        return slot.leased_until > time.time()
