"""Ordinary mistakes of whoever hosts it: old code, a lost database, an upgrade with no backup."""

import gzip
import re
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import pytest
from django.core.management import CommandError
from django.db import IntegrityError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from catalog.db.errors import NewerDatabase
from catalog.models import Topic
from crawler.models import Host, Url
from knowledgebase.backups import file
from knowledgebase.backups.before_upgrade import back_up_before_upgrade
from knowledgebase.backups.file import BackupError
from knowledgebase.doctor.database import examine_database
from knowledgebase.processes import schema
from knowledgebase.processes.lost_database import lost_database, mark_folder
from tests.crawling import article, crawl, pages
from tests.databases import KINDS, command, database_at, new_database
from tests.disks import files_limited_to
from tests.factories import make_moderator, make_resource, make_topic
from tests.web import Site

ROOT = Path(__file__).parents[2]


def migrate_by_a_later_version():
    MigrationRecorder(connection).record_applied("catalog", "0099_future")


def test_the_names_of_the_files_are_all_the_migrations_that_django_records():
    on_disk = MigrationLoader(None).disk_migrations
    assert schema.known_migrations() == {*on_disk, *(name for each in on_disk.values() for name in each.replaces)}


def test_the_site_and_commands_refuse_a_newer_database(empty, client, monkeypatch):
    monkeypatch.setattr(schema, "CHECK_SECONDS", 0)
    client.raise_request_exception = False
    with empty():
        make_topic()
        migrate_by_a_later_version()
        assert client.get("/health").status_code == 503
        assert "must now upgrade" in client.get("/").text
        with pytest.raises(CommandError, match=r"later version of knowledgebase \(catalog.0099_future\)"):
            command("report", "wood")
        with pytest.raises(NewerDatabase):
            command("migrate")


def test_a_refused_write_has_the_migrations_looked_at_without_delay(empty, monkeypatch):
    monkeypatch.setattr(schema, "CHECK_SECONDS", 3600)
    with empty():
        Host.objects.create(name="a.org")
        migrate_by_a_later_version()
        assert not Topic.objects.exists()  # so it does not look at every query
        with pytest.raises(IntegrityError), transaction.atomic():
            Host.objects.create(name="a.org")
        with pytest.raises(NewerDatabase):
            Topic.objects.exists()


def test_a_crawl_stops_when_the_database_is_migrated_under_it_and_blames_no_page(empty, monkeypatch):
    monkeypatch.setattr(schema, "CHECK_SECONDS", 0)
    with empty() as folder, Site() as site:

        def upgrade(sql):
            with closing(sqlite3.connect(folder / "knowledgebase.sqlite3")) as other, other:
                other.execute(sql)
            return article("Second", "/third")

        site.serve("/", article("First", "/second"))
        site.handle("/second", lambda _: upgrade("INSERT INTO django_migrations VALUES (999, 'crawler', '0099', '')"))
        with pytest.raises(NewerDatabase):
            crawl(make_topic(), site.url("/"))
        upgrade("DELETE FROM django_migrations WHERE id = 999")
        assert pages(site) == ["/", "/second"]
        assert list(Url.objects.order_by("pk").values_list("state", "attempts")) == [("kept", 0), ("fetching", 0)]


@pytest.fixture
def released(data_folder, django_db_blocker):
    stored = ROOT / "tests/released/1.0/knowledgebase.sqlite3.gz"
    (data_folder / "knowledgebase.sqlite3").write_bytes(gzip.decompress(stored.read_bytes()))
    with django_db_blocker.unblock(), database_at("", data_folder):
        yield data_folder / "backups"


def test_only_the_latest_backups_from_before_upgrades_are_kept(released):
    released.mkdir()
    for name in ("before-upgrade-0001", "before-upgrade-0002", "before-upgrade-0003", "mine"):
        (released / f"{name}.jsonl.gz").touch()
    made = back_up_before_upgrade()
    assert file.first_with_rows(made, ["catalog_resource"])
    kept = ["before-upgrade-0002.jsonl.gz", "before-upgrade-0003.jsonl.gz", made.name, "mine.jsonl.gz"]
    assert sorted(path.name for path in released.iterdir()) == kept


def test_a_full_disk_stops_the_upgrade_and_says_what_to_do(released):
    connection.ensure_connection()
    with pytest.raises(BackupError, match=r"was not upgraded.*Make room"), files_limited_to(50_000):
        back_up_before_upgrade()
    assert list(released.iterdir()) == []


def test_a_database_that_is_new_or_up_to_date_gets_no_backup(empty, tmp_path):
    with empty():
        assert back_up_before_upgrade() is None
    with new_database("sqlite", tmp_path / "new"):
        assert back_up_before_upgrade() is None


@pytest.mark.parametrize("kind", KINDS)
def test_a_database_with_no_tables_is_lost_only_if_the_folder_had_one(kind, data_folder, django_db_blocker):
    with django_db_blocker.unblock(), new_database(kind, data_folder):
        assert lost_database() == ""
        connection.ensure_connection()
        mark_folder()
        [finding] = examine_database()
    assert (finding.level, "is empty, though this data folder had one" in finding.text) == ("FAULT", True)


@pytest.mark.parametrize(
    ("begun_again", "lacking"),
    [([], "accounts"), ([make_moderator], "resources"), ([make_moderator, make_topic], "resources")],
)
def test_a_new_installation_does_not_replace_the_backup_of_the_lost_one(empty, tmp_path, begun_again, lacking):
    with empty():
        make_moderator()
        make_resource(make_topic())
        command("backup", path := tmp_path / "kb.jsonl.gz")
    good = path.read_bytes()
    with empty():
        for make in begun_again:
            make()
        with pytest.raises(CommandError, match=f"holds {lacking} and the database has none"):
            command("backup", path)
    assert path.read_bytes() == good


def test_the_makefile_the_package_and_the_readme_name_the_same_pythons():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"]
    first, too_new = map(int, re.fullmatch(r">=3\.(\d+),<3\.(\d+)", declared).groups())
    makefile = (ROOT / "Makefile").read_text()
    assert f"(3, {first}) <= sys.version_info < (3, {too_new})" in makefile
    assert f"Python 3.{first} to 3.{too_new - 1}" in makefile
    assert f"Python 3.{first} to 3.{too_new - 1}" in (ROOT / "README.md").read_text()
