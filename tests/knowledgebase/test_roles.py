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
        assert "can now log in" in admin_client.post(reverse("admin:auth_user_add"), sent, follow=True).text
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
