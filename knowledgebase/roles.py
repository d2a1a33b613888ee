"""The three roles. An owner is a superuser, and the other two are groups that `migrate` makes."""

from collections.abc import Iterable
from typing import Any

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission, User
from django.db import transaction
from django.db.models import Q

MODERATORS = "Moderators"
CURATORS = "Curators"
OWNER = "Owner"
OUR_APPS = ("catalog", "crawler")
PERMISSIONS = {
    MODERATORS: Q(codename__in=["view_resource", "add_resource", "change_resource", "view_decision"]),
    CURATORS: Q(),
}


def install_roles(using: str, **signal: Any) -> None:
    """Permissions are only ever added, so an owner's own additions stay."""
    # Django makes each app's permissions in its own turn, which may not have come yet.
    for label in OUR_APPS:
        create_permissions(apps.get_app_config(label), verbosity=0, using=using)
    ours = Permission.objects.using(using).filter(content_type__app_label__in=OUR_APPS)
    for name, wanted in PERMISSIONS.items():
        Group.objects.using(using).get_or_create(name=name)[0].permissions.add(*ours.filter(wanted))


def role_of(user: User) -> str:
    """The highest, or "" for an account that has none or cannot use the admin."""
    held = {OWNER} if user.is_superuser else {group.name for group in user.groups.all()}
    return next((role for role in (OWNER, CURATORS, MODERATORS) if role in held and user.is_staff), "")


def give_role(user: User, role: str) -> None:
    """Any other groups and permissions stay."""
    user.is_staff, user.is_superuser = True, role == OWNER
    user.save(update_fields=["is_staff", "is_superuser"])
    user.groups.remove(*Group.objects.filter(name__in=PERMISSIONS))
    user.groups.add(*Group.objects.filter(name=role))


@transaction.atomic
def are_the_last_owners(users: Iterable[User]) -> bool:
    """The owners stay locked until the caller's transaction ends, so that two cannot demote each other at once."""
    active = User.objects.filter(is_superuser=True, is_staff=True, is_active=True)
    owners = set(active.select_for_update().order_by("pk").values_list("pk", flat=True))
    return bool(owners) and owners <= {user.pk for user in users}
