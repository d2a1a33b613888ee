from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth.models import User
from django.utils import timezone

from knowledgebase import first_account

pytestmark = pytest.mark.django_db


def form(username, password="a long and odd phrase"):
    return {"username": username, "password1": password, "password2": password}


def test_the_link_makes_one_owner_and_signs_them_in(client):
    link = first_account.link()
    assert client.post(link, form("owner"), follow=True).context["user"].is_superuser
    client.post(link, form("latecomer"))
    assert User.objects.get().username == "owner"


def test_a_weak_password_is_refused(client):
    assert "too common" in client.post(first_account.link(), form("owner", "password")).text
    assert first_account.is_needed()


def test_a_guessed_or_old_link_is_refused(client):
    link = first_account.link()
    assert client.post(link[:-3] + "/", form("owner")).status_code == 403
    with time_machine.travel(timezone.now() + timedelta(days=2)):
        assert client.post(link, form("owner")).status_code == 403
    assert first_account.is_needed()
