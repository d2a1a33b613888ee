"""The link that `start` prints while there is no account. Only whoever can read its output may make the first."""

from datetime import timedelta
from typing import Any

from django.contrib import admin, auth
from django.contrib.auth.forms import BaseUserCreationForm
from django.contrib.auth.models import User
from django.core import signing
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from catalog.db.change_log import next_stamp

LINK_LIFE = timedelta(days=1)
SALT = "first account"


class AccountForm(BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ("username", "email")
        help_texts = {"username": "", "email": "Optional. Reports can be sent here."}


def is_needed() -> bool:
    return not User.objects.exists()


def link() -> str:
    return reverse("first-account", args=[signing.dumps(True, salt=SALT)])


@never_cache
@sensitive_post_parameters("password1", "password2")
def page(request: HttpRequest, token: str) -> HttpResponse:
    if not is_needed():
        return redirect("admin:index")
    context: dict[str, Any] = {"title": "Make the first account", "site_header": admin.site.site_header}
    try:
        signing.loads(token, salt=SALT, max_age=LINK_LIFE)
    except signing.BadSignature:
        return render(request, "first_account/page.html", context, status=403)
    form = AccountForm(request.POST or None, instance=User(is_staff=True, is_superuser=True))
    if not form.is_valid():
        return render(request, "first_account/page.html", context | {"form": form})
    with transaction.atomic():
        next_stamp()  # for its lock: of two people who submit at once, the second must see the first's account
        if is_needed():
            auth.login(request, form.save(), backend="django.contrib.auth.backends.ModelBackend")
    return redirect("admin:index")
