"""What each release stored can still be opened. Never edit those files, or a released migration: add a migration."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.test import Client

from catalog.models import Camera, Decision, Keyword, ModelDraft, Resource, Topic
from catalog.moderation import decisions
from catalog.moderation.undo_batch import undo_batch
from crawler import jobs
from crawler.frontier.url_rules import remove_rule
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
        check_everything(release)
        assert User.objects.get(username="mo").check_password(PASSWORD)


@each_release
@pytest.mark.parametrize("kind", KINDS)
def test_its_backup_restores(release, empty, kind):
    with empty(kind):
        command("restore", release / "backup.jsonl.gz")
        check_everything(release)


@each_release
def test_its_topic_file_loads(release, db):
    command("topic", "import", release / "topic.toml")
    check_topic(Topic.objects.get())


def test_the_flags_of_release_1_0_become_rows(data_folder, django_db_blocker):
    path = data_folder / "knowledgebase.sqlite3"
    path.write_bytes(gzip.decompress((Path(__file__).parent / "1.0" / "knowledgebase.sqlite3.gz").read_bytes()))
    keyword, parked = "It holds the exclusion keyword “{}”.", "Its domain now seems to be parked or for sale."
    with closing(sqlite3.connect(path)) as old, old:
        [[topic]] = old.execute("SELECT id FROM catalog_topic WHERE slug = 'wood'")
        both, stale, answered = (
            pk
            for [pk] in old.execute(
                f"SELECT id FROM catalog_resource WHERE topic_id = {topic} AND merged_into_id IS NULL LIMIT 3"
            ).fetchall()
        )
        old.execute(
            "INSERT INTO catalog_keyword (topic_id, text, role, aliases, capitals_only, key)"
            " VALUES (?, 'zebra', 'exclude', '[]', 0, ?)",
            [topic, Keyword.key_of("zebra")],
        )
        old.execute(
            "INSERT INTO crawler_urlrule (topic_id, kind, pattern, added_by) VALUES (?, 'site', 'shop.org', 'mo')",
            [topic],
        )
        change = "UPDATE catalog_resource SET status = 'approved', health = 'changed',"
        change += " flag = ?, title = ?, url = ? WHERE id = ?"
        old.execute(change, ["shop.org is an excluded site.", "Zebra", "https://shop.org/", both])
        old.execute(change, [keyword.format("deleted"), "Oak", "https://a.org/", stale])
        old.execute(change, ["", "Elm", "https://b.org/", answered])
        decide = "INSERT INTO catalog_decision (topic_id, resource_id, who, at, action, why, before, after)"
        decide += " VALUES (?, ?, 'mo', '2026-01-01', ?, ?, ?, ?)"
        approval = old.execute(
            decide, [topic, answered, "approve", "", json.dumps({"flag": parked}), '{"flag": ""}']
        ).lastrowid
        rejection = old.execute(
            decide, [topic, None, "reject", "Off topic, and the site shop.org was excluded.", "{}", "{}"]
        ).lastrowid
    with django_db_blocker.unblock(), database_at("", data_folder):
        command("migrate")
        both, stale, answered = (Resource.objects.get(pk=pk) for pk in (both, stale, answered))
        assert (both.flag, stale.flag, answered.flag) == ("shop.org is an excluded site.", "", "")
        remove_rule(both.topic.rules.get(decision=rejection))
        decisions.undo(Decision.objects.get(pk=approval), None)
        assert (both.flag, answered.flag) == (keyword.format("zebra"), parked)


def check_topic(wood):
    for role, texts in TOPIC["keywords"].items():
        assert set(wood.keywords.filter(role=role).values_list("text", flat=True)) == set(texts)
    assert list(wood.categories.values("name", "description", "keywords")) == TOPIC["categories"]
    assert wood.rules.get(kind="part").pattern == "shopping-cart"
    assert wood.queries.get().text == "urban wood sawmill"
    assert seeds_of(wood).filter(address__startswith="http://127.0.0.").exists()


def check_everything(release):
    assert len([rows for rows in everything().values() if rows]) >= 40  # and every column can be read
    check_topic(wood := Topic.objects.get(slug="wood"))
    check_search()
    check_machines_work(wood)
    check_peoples_work(wood)
    if release.name != "1.0":
        check_librarians_work(wood)


def check_search():
    [elms] = json.loads(command("search", "wood", "census", "elm", "--json"))["results"][:1]
    assert [elms[name] for name in ("title", "authors", "published")] == [
        RECORD[name] for name in ("title", "authors", "published")
    ]
    assert (elms["place"]["lat"], elms["place"]["lon"]) == (47.37417, 8.53695)
    assert EDITED_TITLE in command("search", "wood", "koln", "--category", "Milling")
    assert "Innsbruck" in command("search", "webcams", "ski")
    assert command("search", "wood", '"worth a look"') == ""  # a suggestion, which nobody has approved


def check_librarians_work(wood):
    def found(**filters):
        return Client().get("/api/v1/topics/wood/resources/", filters).json()["count"]

    assert (found(field_audience="Sawyers"), found(author="Jo Ash")) == (2, 1)
    undo_batch(wood.decisions.get(why="Set Audience"), None)
    assert found(field_audience="Sawyers") == 0
    assert Client().get(wood.collections.get().get_absolute_url()).text.count("Read <strong>this</strong>.") == 2
    assert "Write to <em>us</em>." in Client().get(wood.info_pages.get().get_absolute_url()).text
    assert wood.embed_origins.get().origin == "https://library.example.org"
    assert wood.visit_counts.get(query="kilns").count == 2
    assert wood.corrections.get().new == ["Kew"]
    assert ModelDraft.objects.get().suggestions() == {"publisher": "Mill Press"}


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
    [note] = wood.resources.get(origin=Resource.Origin.SUGGESTED).visitor_notes
    assert "worth a look" in note.lower()
    assert "wrote" not in note
    slabs = wood.resources.get(title=EDITED_TITLE)
    assert "title" in slabs.edited_fields
    decisions.undo(slabs.decisions.get(user=mo), mo)
    assert wood.resources.get(pk=slabs.pk).title == SLABS
