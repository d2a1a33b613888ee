from io import StringIO

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from catalog.models import Resource
from knowledgebase.doctor import machine
from knowledgebase.doctor.database import examine_database
from knowledgebase.doctor.services import examine_services
from knowledgebase.heartbeats import CLUSTERS, HeartbeatWriter
from tests.databases import MYSQL_URL, database_at, new_database
from tests.factories import make_resource
from tests.web import Site, closed_port_url


def faults():
    """The lines that report one. The command fails if, and only if, there are any."""
    said, failed = StringIO(), False
    try:
        call_command("doctor", stdout=said)
    except CommandError:
        failed = True
    lines = [" ".join(line.split()[1:]) for line in said.getvalue().splitlines() if line.startswith("FAULT")]
    assert failed == bool(lines)
    return lines


@pytest.fixture
def hearts(db):
    hearts = {cluster: HeartbeatWriter(cluster) for cluster in CLUSTERS}
    for heart in hearts.values():
        heart.beat()
    return hearts


def test_a_stopped_cluster_is_a_fault_though_no_topic_is_running(hearts):
    assert faults() == []
    hearts["shifts"].stop()
    [fault] = faults()
    assert fault.startswith("Workers The cluster “shifts” is not running")


def test_a_database_that_is_missing_old_or_too_new_is_the_only_fault(db, tmp_path):
    with database_at("", tmp_path / "unmounted"):
        [missing] = faults()
    with database_at("", tmp_path):
        [old] = faults()
        MigrationRecorder(connection).record_applied("catalog", "0099_future")
        connection.close()
        [new] = faults()
    assert "Check KB_DATA_DIR" in missing
    assert "Run `knowledgebase migrate`" in old
    assert "Upgrade this machine" in new


def test_an_index_that_disagrees_with_the_database_is_found(hearts, topic):
    make_resource(topic, status="approved")
    assert faults() == []
    Resource.objects.update(status="pending")  # as by hand, with no announcement
    [fault] = faults()
    assert "has 1 resources, and 0 are approved. Delete" in fault


def test_a_disk_that_is_nearly_full_is_a_fault(hearts, monkeypatch):
    monkeypatch.setattr(machine, "MIN_FREE_BYTES", 10**18)
    monkeypatch.setattr(machine, "GOOD_FREE_BYTES", 10**18)
    assert "Make room" in faults()[0]


def test_only_the_services_that_are_set_are_asked_and_no_secret_is_shown(settings):
    assert list(examine_services()) == []
    with Site() as site:
        site.serve("/version", "Apache Tika 3.2.0")
        site.serve("/works", "{}", status=403)
        settings.KB_TIKA_URL = settings.KB_GROBID_URL = settings.KB_OPENALEX_URL = site.url("/")
        settings.KB_SEARXNG_URL, settings.KB_OPENALEX_KEY = closed_port_url(), "hush"
        findings = list(examine_services())
    assert [finding.level for finding in findings] == ["ok", "FAULT", "FAULT", "FAULT"]
    assert findings[1].text.startswith("KB_GROBID_URL: /api/isalive answered with status 404")
    assert "hush" not in str(findings)


if MYSQL_URL:

    def test_a_narrow_character_set_and_a_wrong_clock_are_faults(db, tmp_path):
        with new_database("mysql", tmp_path, "latin1"), time_machine.travel("2020-01-01"):
            said = str(list(examine_database()))
        assert "CHARACTER SET utf8mb4" in said
        assert "Run NTP on both" in said


def test_a_missing_ocr_program_is_a_warning_that_says_how_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    [finding] = machine.examine_ocr()
    assert (finding.level, "apt install tesseract-ocr" in finding.text) == ("warning", True)
