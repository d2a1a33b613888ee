"""The stock admin, with its lists in the order and the words that a curator expects."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

SECTIONS = {
    "Catalogue": ("catalog",),
    "Crawler": ("crawler",),
    "Accounts": ("auth", "authtoken", "axes"),
    "Background tasks": ("django_q",),
}
TECHNICAL_MODELS = {"Host", "Robots", "Slot", "Schedule", "Success", "Failure", "OrmQ"}


class AdminSite(admin.AdminSite):
    site_header = site_title = "knowledgebase"

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        from knowledgebase.first_account import is_needed  # this module is loaded before the models are

        return super().login(request, {"needs_first_account": is_needed(), **(extra_context or {})})

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        """The lists that only whoever runs the server needs are kept apart."""
        sections, technical = self.get_app_list(request), []
        for section in sections:
            technical += [model for model in section["models"] if model["object_name"] in TECHNICAL_MODELS]
            section["models"] = [model for model in section["models"] if model not in technical]
        lists = {"app_list": [section for section in sections if section["models"]], "technical_lists": technical}
        return super().index(request, lists | (extra_context or {}))

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        apps = {app["app_label"]: app for app in super().get_app_list(request, app_label)}
        sections = []
        for name, labels in SECTIONS.items():
            if members := [apps.pop(label) for label in labels if label in apps]:
                sections.append(members[0] | {"name": name, "models": [m for app in members for m in app["models"]]})
        return [*sections, *apps.values()]
