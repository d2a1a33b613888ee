import pytest
from django.contrib import admin
from django.contrib.auth.models import User
from django.urls import reverse

from catalog.models import Resource


@pytest.fixture
def add(admin_client):
    def add(role):
        password = "a long pass phrase"
        sent = {"username": "new", "role": role, "password1": password, "password2": password, "_save": "Save"}
        assert "“new” can now log in" in admin_client.post(reverse("admin:auth_user_add"), sent, follow=True).text
        return User.objects.get(username="new")

    return add


def test_a_new_moderator_can_review_and_can_change_nothing_else(add, topic, client, rf):
    request = rf.get("/")
    request.user = add("Moderators")
    client.force_login(request.user)
    assert client.get(reverse("admin:review", args=[topic.slug])).status_code == 200
    assert client.get(reverse("admin:auth_user_changelist")).status_code == 403
    rights = {model: page.get_model_perms(request) for model, page in admin.site._registry.items()}
    assert [model for model, may in rights.items() if may["add"] or may["change"] or may["delete"]] == [Resource]
    assert not rights[Resource]["delete"]


def test_a_curator_has_the_catalogue_and_the_crawler_but_not_the_accounts(add):
    curator = add("Curators")
    assert curator.has_perms(["catalog.change_topic", "catalog.delete_resource", "crawler.add_urlrule"])
    assert {name.split(".")[0] for name in curator.get_all_permissions()} == {"catalog", "crawler"}


def test_an_owner_has_everything(add):
    assert add("Owner").is_superuser


def edit(client, user, **fields):
    sent = {"username": user.username, "is_active": "on"} | fields
    return client.post(reverse("admin:auth_user_change", args=[user.pk]), sent, follow=True).text


def test_editing_offers_the_same_roles_as_adding(add, admin_client):
    user = add("Owner")
    for role in ("Curators", "Moderators"):
        edit(admin_client, user, role=role)
        assert list(User.objects.filter(pk=user.pk).values_list("is_superuser", "groups__name")) == [(False, role)]


def test_the_last_owner_cannot_be_demoted_disabled_or_deleted(add, admin_client, admin_user):
    assert "always be an owner" in edit(admin_client, admin_user, role="Curators")
    assert "always be an owner" in edit(admin_client, admin_user, role="Owner", is_active="")
    deletion = admin_client.post(reverse("admin:auth_user_delete", args=[admin_user.pk]), {"post": "yes"})
    assert "always be an owner" in deletion.text
    add("Owner")
    both = {"action": "delete_selected", "_selected_action": User.objects.values_list("pk", flat=True), "post": "yes"}
    assert "always be an owner" in admin_client.post(reverse("admin:auth_user_changelist"), both).text
    edit(admin_client, admin_user, role="Curators")
    assert User.objects.get(is_superuser=True).username == "new"


def test_a_new_password_ends_a_lock_out(add, admin_client, client, settings):
    user, login, password = add("Moderators"), reverse("admin:login"), "another long phrase"
    assert "Forgotten your password?" in client.get(login).text
    tries = [client.post(login, {"username": "new", "password": "no"}) for _ in range(settings.AXES_FAILURE_LIMIT)]
    assert tries[-1].status_code == 429
    sent = {"password1": password, "password2": password, "usable_password": "true"}
    admin_client.post(reverse("admin:auth_user_password_change", args=[user.pk]), sent)
    assert client.post(login, {"username": "new", "password": password}).status_code == 302
