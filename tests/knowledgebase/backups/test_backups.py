import gzip
import json
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from itertools import product

import pytest
from django.contrib.auth.models import Permission, User
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core.management import CommandError
from django.db import connection
from django_q.models import Schedule
from rest_framework.authtoken.models import Token

from catalog.db import change_log
from catalog.models import LandmarkDump, Resource, Topic
from catalog.moderation import decisions
from crawler.models import Host, Tally, TaskKey, Url
from knowledgebase.backups import file
from knowledgebase.backups.dialects import ask
from knowledgebase.backups.saving import back_up
from tests.catalog.collecting import collect
from tests.crawling import article, crawl
from tests.databases import KINDS, MYSQL_URL, command, everything, new_database
from tests.disks import files_limited_to
from tests.factories import make_moderator, make_resource, make_topic
from tests.web import Site

pytestmark = pytest.mark.slow

WAYS = [way for way in product(KINDS, KINDS) if way != ("mysql", "mysql")]
PATIENCE_SECONDS = 120


@pytest.fixture
def path(tmp_path):
    return tmp_path / "kb.jsonl.gz"


@pytest.fixture
def small_backup(empty, path):
    with empty():
        make_resource(make_topic(), text="Kiln " * 200_000, status="approved")
        command("backup", path)
    return path


def in_thread(pool, work, *arguments):
    def run():
        with closing(connection):
            return work(*arguments)

    return pool.submit(run)


def rewrite(path, change):
    path.write_bytes(gzip.compress(b"".join(change(gzip.decompress(path.read_bytes()).splitlines(keepends=True)))))


def fill_awkwardly():
    """Values that a careless copy would round, cut or escape, and content types with ids of their own."""
    ContentType.objects.filter(model="url").delete()
    command("migrate")
    mo = make_moderator()
    mo.user_permissions.add(Permission.objects.get(codename="view_url"))
    Token.objects.create(user=mo)
    topic = make_topic(logo=bytes(range(256)))
    instants = [datetime(2024, 2, 29, 23, 59, 59, micro, UTC) for micro in (0, 1, 999_999)]
    for score, instant in zip([0.1 + 0.2, 5e-324, 1.7976931348623157e308], instants, strict=True):
        text = "Zürich 🌳 \\n\r\n\0\u2028 '\" %s"
        resource = make_resource(topic, text, text=text, score=score, found_at=instant, scored_with=-(2**63))
        decisions.approve(resource, mo, {"authors": ["李明", 'A "B" \\ C'], "title": "Kiln"})
    collect(topic, resource, note=text)
    topic.info_pages.create(title="Contact", text=text)
    topic.embed_origins.create(origin="https://library.example")
    topic.visit_counts.create(month=instants[0].date(), action="searched", key=-(2**63), query="Zürich", count=2)
    Tally.objects.create(topic=topic, day=instants[0].date(), state="kept")
    LandmarkDump.objects.create(name="NO.zip").batches.create(packed=b"\0\xff\\'")
    change_log.delete_resources([deleted := make_resource(topic).pk])
    return deleted


@pytest.mark.parametrize(("source", "target"), WAYS)
def test_every_value_comes_back_exactly_and_nothing_transient_does(empty, path, source, target):
    with empty(source):
        deleted, key = fill_awkwardly(), TaskKey.shared()
        SessionStore().create()
        assert "Kiln" in command("search", "wood", "kiln")
        before = everything()
        command("backup", path)
    assert path.stat().st_mode & 0o077 == 0
    assert key.encode() not in gzip.decompress(path.read_bytes())
    with empty(target):
        assert "Resources: 3. Decisions: 3." in command("restore", path)
        after = everything()
        [old], [new] = before.pop("catalog_changecounter"), after.pop("catalog_changecounter")
        assert after == before
        assert (new["stamp"], new["epoch"] == old["epoch"]) == (old["stamp"], False)
        assert User.objects.get().has_perms(["crawler.view_url", "catalog.change_resource"])
        assert Resource.objects.filter(found_at=datetime(2024, 2, 29, 23, 59, 59, tzinfo=UTC)).count() == 1
        assert make_resource(Topic.objects.get()).pk > deleted
        assert (Session.objects.exists(), Schedule.objects.exists()) == (False, True)


@pytest.mark.parametrize(("source", "target"), WAYS)
def test_a_backup_during_a_crawl_is_of_one_moment_and_holds_nobody_up(empty, path, source, target):
    halfway, go_on = threading.Event(), threading.Event()

    def answer(request):
        if (number := int(request.path[2:])) == 4:
            halfway.set()
            go_on.wait(PATIENCE_SECONDS)
        return article(f"Milling in ward {number}", f"/p{min(number + 1, 7)}")

    def moderate():
        for resource in topic.resources.queued():
            decisions.approve(resource, mo, {"title": f"Edited {resource.title}"})

    def meanwhile(line):
        """The decisions have been read, and the resources have not."""
        if line == "Saving catalog_keyword":
            go_on.set()
            crawling.result(PATIENCE_SECONDS)
            in_thread(pool, moderate).result(PATIENCE_SECONDS)

    with Site() as site, empty(source), ThreadPoolExecutor() as pool:
        topic, mo = make_topic(), make_moderator()
        crawling = in_thread(pool, crawl, topic, site.handle("/p", answer) + "1")
        assert halfway.wait(PATIENCE_SECONDS)
        moderate()
        before = everything()
        back_up(path, meanwhile)
        assert topic.decisions.count() == 7
        with empty(target):
            command("restore", path)
            after = everything()
            assert [row["title"] for row in after["catalog_resource"]] == [
                f"Edited Milling in ward {n}" for n in (1, 2, 3)
            ]
            assert all(after[name] == before[name] for name in ("catalog_decision", "catalog_resource", "crawler_link"))
            assert Url.objects.get(address=site.url("/p4")).state == Url.State.WAITING
            Host.objects.filter(lease=0).update(ready_at=0)
            crawl(Topic.objects.get())
            assert Resource.objects.count() == 7


@pytest.mark.parametrize("kind", KINDS)
def test_a_backup_of_an_earlier_version_is_restored_as_it_was_and_then_migrated(empty, path, kind):
    with empty():
        User.objects.create(username="owner")
        command("migrate", "authtoken", "zero")
        command("migrate", "admin", "0001")
        command("backup", path)
    with empty(kind):
        command("restore", path)
        assert Token.objects.create(user=User.objects.get(username="owner"))
        command("migrate", "--check")


def with_header(**fields):
    return lambda lines: [json.dumps(json.loads(lines[0]) | fields).encode() + b"\n", *lines[1:]]


def test_a_bad_file_is_refused_before_anything_is_changed(small_backup, tmp_path):
    whole = small_backup.read_bytes()
    spoilt = [
        (whole[: len(whole) // 2], "cut short"),
        (whole[:-2], "cut short"),
        (whole[:-8] + bytes([whole[-8] ^ 1]) + whole[-7:], "damaged"),
        (b"", "not a backup"),
        (gzip.decompress(whole), "not a backup"),
        (lambda lines: lines[:-1], "cut short"),
        (lambda lines: lines[:2] + lines[3:], "cut short"),
        (with_header(version=2, made_by="3.1.0"), r"a later knowledgebase \(3.1.0\)"),
        (with_header(migrations=[["catalog", "0099_future"]]), "a later knowledgebase"),
        (lambda lines: [line.replace(b'"synopsis"', b'"gist"') for line in lines], "catalog_resource differs"),
    ]
    with new_database("sqlite", tmp_path / "new"):
        for spoil, cause in spoilt:
            small_backup.write_bytes(whole if callable(spoil) else spoil)
            if callable(spoil):
                rewrite(small_backup, spoil)
            with pytest.raises(CommandError, match=cause):
                command("restore", small_backup)
        assert connection.introspection.table_names() == []


def test_a_database_in_use_is_never_restored_over(small_backup, empty):
    with empty():
        make_moderator()
        before = everything()
        with pytest.raises(CommandError, match="not empty: auth_user has rows"):
            command("restore", small_backup)
        assert everything() == before


def test_a_restore_that_fills_the_disk_leaves_nothing_and_can_be_run_again(small_backup, empty):
    with empty():
        before = everything()
        ask(f"PRAGMA max_page_count = {ask('PRAGMA page_count') + 20}")
        with pytest.raises(CommandError, match=r"disk is full\. Make room"):
            command("restore", small_backup)
        connection.close()
        assert everything() == before
        assert "Resources: 1." in command("restore", small_backup)


def test_a_backup_that_cannot_be_finished_leaves_the_last_one(empty, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    with empty():
        command("backup", path := folder / "kb.jsonl.gz")
        last = path.read_bytes()
        make_topic()
        with pytest.raises(CommandError, match="No backup was made or replaced"), files_limited_to(len(last) // 2):
            command("backup", path)
    assert ([*folder.iterdir()], path.read_bytes()) == ([path], last)


def test_a_backup_replaces_only_a_backup(empty, path):
    with empty() as folder:
        with pytest.raises(CommandError, match="is not a backup, so it is left alone"):
            command("backup", folder / "knowledgebase.sqlite3")
        command("backup", path)
        rows = file.survey(path)[2]
        make_moderator()
        command("backup", path)
        assert file.survey(path)[2] == rows + 2


def test_movedb_says_what_it_needs(empty):
    with empty(), pytest.raises(CommandError, match="First set KB_DATABASE_URL"):
        command("movedb")


if MYSQL_URL:

    def test_movedb_waits_until_sqlite_is_left_alone_and_then_copies_everything(empty, tmp_path):
        with empty() as folder:
            fill_awkwardly()
            before = everything() | {"catalog_changecounter": None}
        with new_database("mysql", tmp_path):
            with closing(sqlite3.connect(folder / "knowledgebase.sqlite3")) as idle_site:
                idle_site.execute("SELECT 1 FROM catalog_topic").fetchall()
                with pytest.raises(CommandError, match="in use"):
                    command("movedb", folder)
            command("movedb", folder)
            assert everything() | {"catalog_changecounter": None} == before
