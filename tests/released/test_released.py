"""What each release stored can still be opened. Never edit those files, or a released migration: add a migration."""

import gzip
import json
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.test import Client

from catalog.models import Camera, Decision, Resource, Topic
from catalog.moderation import decisions
from crawler import jobs
from crawler.models import Job, Url
from crawler.pipeline.seeds import seeds_of
from tests.databases import KINDS, command, database_at, everything
from tests.released.make import EDITED_TITLE, PASSWORD, RECORD, SLABS, TOKEN, TOPIC

each_release = pytest.mark.parametrize("release", sorted(Path(__file__).parent.glob("[0-9]*")), ids=lambda p: p.name)


@each_release
def test_its_database_opens_after_migrate(release, data_folder, django_db_blocker, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    stored = gzip.decompress((release / "knowledgebase.sqlite3.gz").read_bytes())
    (data_folder / "knowledgebase.sqlite3").write_bytes(stored)
    with django_db_blocker.unblock(), database_at("", data_folder):
        command("migrate")
        check_everything()
        assert User.objects.get(username="mo").check_password(PASSWORD)


@each_release
@pytest.mark.parametrize("kind", KINDS)
def test_its_backup_restores(release, empty, kind):
    with empty(kind):
        command("restore", release / "backup.jsonl.gz")
        check_everything()


@each_release
def test_its_topic_file_loads(release, db):
    command("topic", "import", release / "topic.toml")
    check_topic(Topic.objects.get())


def check_topic(wood):
    for role, texts in TOPIC["keywords"].items():
        assert set(wood.keywords.filter(role=role).values_list("text", flat=True)) == set(texts)
    assert list(wood.categories.values("name", "description", "keywords")) == TOPIC["categories"]
    assert wood.rules.get(kind="part").pattern == "shopping-cart"
    assert wood.queries.get().text == "urban wood sawmill"
    assert seeds_of(wood).filter(address__startswith="http://127.0.0.").exists()


def check_everything():
    assert len([rows for rows in everything().values() if rows]) >= 40  # and every column can be read
    check_topic(wood := Topic.objects.get(slug="wood"))
    check_search()
    check_machines_work(wood)
    check_peoples_work(wood)


def check_search():
    [elms] = json.loads(command("search", "wood", "census", "elm", "--json"))["results"][:1]
    assert [elms[name] for name in ("title", "authors", "published")] == [
        RECORD[name] for name in ("title", "authors", "published")
    ]
    assert (elms["place"]["lat"], elms["place"]["lon"]) == (47.37417, 8.53695)
    assert EDITED_TITLE in command("search", "wood", "koln", "--category", "Milling")
    assert "Innsbruck" in command("search", "webcams", "ski")
    assert command("search", "wood", '"worth a look"') == ""  # a suggestion, which nobody has approved


def check_machines_work(wood):
    assert wood.logo.startswith(b"\x89PNG")
    assert Camera.objects.exclude(pictured_at=None).first().thumbnail.startswith(b"\xff\xd8")
    assert "shopping-cart" in wood.urls.filter(state=Url.State.EXCLUDED, rule__kind="part").first().reason
    assert wood.urls.get(resource__title=EDITED_TITLE).links_in.exists()
    command("train", "wood")
    assert wood.trained_models.get(name="subject").arrays()
    jobs.run(Job.objects.get().pk)
    assert wood.resources.get(url="https://example.org/late").title == "Uploaded before the backup"


def check_peoples_work(wood):
    mo = User.objects.get(username="mo")
    assert mo.has_perms(["catalog.change_resource", "crawler.view_url"])
    assert not mo.has_perm("catalog.change_topic")
    assert Client().get("/api/v1/topics/wood/queue/", headers={"Authorization": f"Token {TOKEN}"}).status_code == 200
    assert wood.decisions.get(why="Not about wood.").resource.status == Resource.Status.REJECTED
    assert wood.decisions.get(action=Decision.Action.UNDO).undoes.action == Decision.Action.APPROVE
    assert wood.decisions.get(action=Decision.Action.MERGE).resource.merged_into.status == Resource.Status.APPROVED
    slabs = wood.resources.get(title=EDITED_TITLE)
    assert "title" in slabs.edited_fields
    decisions.undo(slabs.decisions.get(user=mo), mo)
    assert wood.resources.get(pk=slabs.pk).title == SLABS
