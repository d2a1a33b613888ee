"""The proxy, the limits, health and outages."""

import json
import os
import socket
import subprocess
import sys
import threading
from datetime import timedelta
from pathlib import Path

import pytest
import time_machine
from django.core.cache import cache
from django.core.files.base import ContentFile
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from rest_framework.authtoken.models import Token

from catalog.models import Topic
from knowledgebase.backups.dialects import ask
from knowledgebase.heartbeats import CLUSTERS, HeartbeatWriter
from knowledgebase.processes import server
from tests.databases import database_at
from tests.factories import make_moderator, make_resource, make_topic

ROOT = Path(__file__).parents[3]


@pytest.fixture
def _behind_a_proxy(settings):
    settings.KB_TRUSTED_PROXIES = ["127.0.0.1/32", "127.0.1.0/24"]


@pytest.mark.usefixtures("_behind_a_proxy")
@pytest.mark.parametrize(
    ("peer", "header", "client_address"),
    [
        ("127.0.0.1", "127.9.9.9", "127.9.9.9"),
        ("127.0.0.1", "127.6.6.6, 127.9.9.9, 127.0.1.5", "127.9.9.9"),
        ("::ffff:127.0.0.1", "::1", "::1"),
        ("127.8.8.8", "127.9.9.9", "127.8.8.8"),
        ("127.0.0.1", "127.9.9.9, unknown", "127.0.0.1"),
        ("127.0.0.1", "", "127.0.0.1"),
    ],
)
def test_the_client_is_the_last_address_that_is_not_one_of_our_proxies(client, peer, header, client_address):
    reply = client.get("/robots.txt", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=header)
    assert reply.wsgi_request.META["REMOTE_ADDR"] == client_address


@pytest.mark.usefixtures("_behind_a_proxy")
def test_each_visitor_behind_the_proxy_has_their_own_tries_and_requests(admin_user, settings):
    settings.KB_API_RATE = 2
    cache.clear()
    one, two = (Client(HTTP_X_FORWARDED_FOR=address) for address in ("127.9.9.1", "127.9.9.2"))
    assert [each.get("/api/v1/topics/").status_code for each in (one, one, one, two)] == [200, 200, 429, 200]

    def log_in(client, password):
        return client.post(reverse("admin:login"), {"username": "admin", "password": password})

    assert [log_in(one, "mistyped").status_code for _ in range(5)] == [200] * 4 + [429]
    assert "Wait 15 minutes" in log_in(one, "password").text
    assert log_in(two, "password").status_code == 302
    with time_machine.travel(timezone.now() + timedelta(minutes=16)):
        assert log_in(one, "password").status_code == 302


@pytest.mark.usefixtures("_behind_a_proxy")
def test_only_our_proxy_can_say_that_a_request_was_secure(client, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert client.get("/robots.txt").status_code == 301
    assert client.get("/robots.txt", HTTP_X_FORWARDED_PROTO="https").status_code == 200
    stranger = client.get("/robots.txt", HTTP_X_FORWARDED_PROTO="https", REMOTE_ADDR="127.8.8.8")
    assert (stranger.status_code, "add 127.8.8.8 to KB_TRUSTED_PROXIES" in stranger.text) == (400, True)


def test_a_request_by_another_name_is_told_which_setting_to_change(client):
    reply = client.get("/", HTTP_HOST="<b>wood.example.org")
    assert reply.status_code == 400
    assert "“&lt;b&gt;wood.example.org”. If it is yours, set KB_SITE_URL" in reply.text


def test_a_large_request_is_refused_with_its_limit_unless_it_is_an_upload_by_staff(
    client, admin_client, topic, settings
):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE, settings.DATA_UPLOAD_MAX_NUMBER_FIELDS = 1_000_000, 10
    large, page = "x" * 1_000_001, reverse("curate:import", args=[topic.slug])
    api = client.post(reverse("crawler-api:seeds", args=[topic.slug]), json.dumps(large), "application/json")
    assert api.json() == {"detail": "That is too much at once. The limit is 1 MB. Nothing was changed."}
    refusals = {
        "1 MB, unless you are logged in": client.post(page, {"file": ContentFile(large, "a.csv")}),
        "1 MB, files aside": admin_client.post(page, {"status": large}),
        "10 fields": admin_client.post(page, {"status": ["x"] * 11}),
        "500 MB": admin_client.post(page, {"status": "x"}, CONTENT_LENGTH=str(10**9)),
    }
    assert all(reply.status_code == 413 and limit in reply.text for limit, reply in refusals.items())
    assert admin_client.post(page, {"file": ContentFile(large, "a.csv"), "status": "pending"}).status_code == 302


def test_the_web_server_refuses_a_vast_upload_before_it_is_sent():
    web = server.listen(server.LOOPBACK, 0)
    with socket.create_connection((server.LOOPBACK, web.effective_port), timeout=60) as visitor:
        visitor.sendall(b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 511000000\r\n\r\n")
        (serving := threading.Thread(target=web.run, daemon=True)).start()
        assert b" 413 " in visitor.recv(100)
    pulled = threading.Event()  # a server that is awake already would close the trigger before it is pulled
    web.trigger.pull_trigger(lambda: (pulled.wait(60), web.close()))
    pulled.set()
    serving.join(60)
    web.task_dispatcher.shutdown()


def test_health_says_one_word_whatever_the_name_or_scheme(client, db, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert client.get("/health", HTTP_HOST="127.0.1.5").text == "ok\n"
    statuses = []
    for cluster in CLUSTERS:
        HeartbeatWriter(cluster).beat()
        statuses.append(client.get("/health/workers").status_code)
    assert statuses == [503, 200]
    with time_machine.travel(timezone.now() + timedelta(minutes=2)):
        assert client.get("/health/workers/").text == "unavailable\n"


def test_a_database_that_is_down_gives_a_plain_503_that_names_nothing(db, tmp_path):
    client = Client(raise_request_exception=False)
    client.force_login(make_moderator())
    with database_at("", tmp_path / "unmounted"):
        replies = [client.get(path) for path in ("/", "/admin/", "/api/v1/topics/", "/health")]
    assert [reply.status_code for reply in replies] == [503] * 4
    assert "The site is unavailable for now" in replies[0].text
    assert replies[2].json()["detail"].startswith("The site is unavailable for now.")
    assert not any("unmounted" in reply.text or "sqlite" in reply.text.lower() for reply in replies)


def test_a_decision_that_meets_a_full_disk_is_refused_whole_and_can_be_made_again(empty):
    with empty():
        resource, token = make_resource(make_topic()), Token.objects.create(user=make_moderator())
        client = Client(raise_request_exception=False, headers={"Authorization": f"Token {token.key}"})
        edit = {"version": 1, "synopsis": "Kiln. " * 3000}
        address = reverse("api:resource", args=["wood", resource.pk])
        ask("PRAGMA max_page_count = 1")
        assert client.patch(address, edit, "application/json").status_code == 503
        assert not Topic.objects.get().decisions.exists()
        connection.close()
        assert client.patch(address, edit, "application/json").status_code == 200


def test_the_login_page_says_how_to_get_the_first_account(client, db):
    assert "There is no account yet" in client.get(reverse("admin:login")).text
    make_moderator()
    assert 'name="password"' in client.get(reverse("admin:login")).text


def test_the_production_recipe_passes_every_deployment_check(tmp_path):
    recipe = (ROOT / "deploy" / "knowledgebase.env").read_text().splitlines()
    variables = dict(line.split("=", 1) for line in recipe if line.startswith("KB_"))
    here = {"KB_DATA_DIR": str(tmp_path), "KB_DATABASE_URL": "", "DJANGO_SETTINGS_MODULE": "knowledgebase.settings"}
    check = [sys.executable, ROOT / "manage.py", "check", "--deploy"]
    ended = subprocess.run(check, env=os.environ | variables | here, capture_output=True, text=True)
    assert (ended.stderr, ended.stdout) == ("", "System check identified no issues (0 silenced).\n")
