"""The two groups that `migrate` makes. It only ever adds permissions, so an owner's own additions stay."""

from typing import Any

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db.models import Q

MODERATORS = "Moderators"
CURATORS = "Curators"
OUR_APPS = ("catalog", "crawler")
PERMISSIONS = {
    MODERATORS: Q(codename__in=["view_resource", "add_resource", "change_resource", "view_decision"]),
    CURATORS: Q(),
}


def install_roles(using: str, **signal: Any) -> None:
    # Django makes each app's permissions in its own turn, which may not have come yet.
    for label in OUR_APPS:
        create_permissions(apps.get_app_config(label), verbosity=0, using=using)
    ours = Permission.objects.using(using).filter(content_type__app_label__in=OUR_APPS)
    for name, wanted in PERMISSIONS.items():
        Group.objects.using(using).get_or_create(name=name)[0].permissions.add(*ours.filter(wanted))
