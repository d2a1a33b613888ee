"""Accounts. Each has one of three roles, and a new one can log in at once."""

from typing import Any

import axes.admin  # noqa: F401 - it registers the page that loses an action here
from axes.models import AccessAttempt
from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import UserChangeForm, UserCreationForm
from django.contrib.auth.models import Group, User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from knowledgebase.roles import CURATORS, MODERATORS, OWNER, PERMISSIONS, are_the_last_owners, give_role, role_of
from knowledgebase.task_admin import lock_task_pages

ROLES = [
    (MODERATORS, "Moderator: reviews and edits resources"),
    (CURATORS, "Curator: also sets up topics and runs crawls"),
    (OWNER, "Owner: also manages accounts"),
]
LAST_OWNER = "There must always be an owner who can log in. Make someone else an owner first."


class NewAccountForm(UserCreationForm[User]):
    role = forms.ChoiceField(choices=ROLES, initial=MODERATORS, widget=forms.RadioSelect)


class AccountChangeForm(UserChangeForm[User]):
    role = forms.ChoiceField(choices=ROLES, widget=forms.RadioSelect)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["role"] = role_of(self.instance)
        self.fields["role"].required = bool(self.initial["role"])  # an account made by a script may have none

    def clean(self) -> None:
        super().clean()
        stays_owner = self.cleaned_data.get("role") == OWNER and self.cleaned_data.get("is_active")
        if not stays_owner and are_the_last_owners([self.instance]):
            raise forms.ValidationError(LAST_OWNER)


lock_task_pages()
admin.site.get_model_admin(AccessAttempt).actions = ()  # its own action asks for no permission
admin.site.unregister(User)


@admin.register(User)
class AccountAdmin(UserAdmin[User]):
    form = AccountChangeForm
    fieldsets = [
        (None, {"fields": ["username", "password", "role", "is_active"]}),
        ("Personal details", {"fields": ["first_name", "last_name", "email", "last_login", "date_joined"]}),
        ("Further permissions", {"fields": ["groups", "user_permissions"], "classes": ["collapse"]}),
    ]
    readonly_fields = ["last_login", "date_joined"]
    add_form = NewAccountForm
    add_fieldsets = [(None, {"fields": ["username", "email", "role", "password1", "password2"]})]
    list_display = ["username", "email", "role", "last_login", "is_active"]
    list_filter = ["groups", "is_active"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("groups")

    def role(self, user: User) -> str:
        return OWNER if user.is_superuser else ", ".join(group.name for group in user.groups.all())

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if role := form.cleaned_data["role"]:
            give_role(form.instance, role)
        else:
            form.instance.groups.add(*(group for group in form.initial["groups"] if group.name in PERMISSIONS))

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "groups":
            kwargs |= {"queryset": Group.objects.exclude(name__in=PERMISSIONS), "label": "Other groups"}
        return super().formfield_for_manytomany(db_field, request, **kwargs)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        deleted, counts, lacking, protected = super().get_deleted_objects(objs, request)
        return deleted, counts, lacking, [*protected, LAST_OWNER] if are_the_last_owners(objs) else protected

    def response_add(self, request: HttpRequest, obj: User, post_url_continue: str | None = None) -> HttpResponse:
        """Django would lead on to a second form, for the permissions."""
        if "_save" not in request.POST or "_popup" in request.POST:
            return super().response_add(request, obj, post_url_continue)
        # The name must not come first, since the admin gives each message a capital.
        address = request.build_absolute_uri(reverse("admin:index"))
        self.message_user(request, f"The user “{obj}” can now log in at {address}")
        return redirect("admin:auth_user_changelist")
