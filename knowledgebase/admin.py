"""Accounts. A new one is given its role in the same step, and can log in at once."""

from typing import Any

import axes.admin  # noqa: F401 - it registers the page that loses an action here
from axes.models import AccessAttempt
from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import Group, User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from knowledgebase.roles import CURATORS, MODERATORS
from knowledgebase.task_admin import lock_task_pages

OWNER = "Owner"


class NewAccountForm(UserCreationForm[User]):
    role = forms.ChoiceField(
        choices=[
            (MODERATORS, "Moderator: reviews and edits resources"),
            (CURATORS, "Curator: also sets up topics and runs crawls"),
            (OWNER, "Owner: also manages accounts"),
        ],
        initial=MODERATORS,
        widget=forms.RadioSelect,
    )


lock_task_pages()
admin.site.get_model_admin(AccessAttempt).actions = ()  # its own action asks for no permission
admin.site.unregister(User)


@admin.register(User)
class AccountAdmin(UserAdmin[User]):
    add_form = NewAccountForm
    add_fieldsets = [(None, {"fields": ["username", "email", "role", "password1", "password2"]})]
    list_display = ["username", "email", "role", "last_login", "is_active"]
    list_filter = ["groups", "is_active"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("groups")

    def role(self, user: User) -> str:
        return OWNER if user.is_superuser else ", ".join(group.name for group in user.groups.all())

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if not change:
            obj.is_staff, obj.is_superuser = True, form.cleaned_data["role"] == OWNER
        super().save_model(request, obj, form, change)
        if not change:
            obj.groups.set(Group.objects.filter(name=form.cleaned_data["role"]))

    def response_add(self, request: HttpRequest, obj: User, post_url_continue: str | None = None) -> HttpResponse:
        """Django would lead on to a second form, for the permissions."""
        if "_save" not in request.POST or "_popup" in request.POST:
            return super().response_add(request, obj, post_url_continue)
        self.message_user(request, f"{obj} can now log in at {request.build_absolute_uri(reverse('admin:index'))}")
        return redirect("admin:auth_user_changelist")
