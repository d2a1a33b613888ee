import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from knowledgebase import environment
from knowledgebase.checks import check_settings


def found():
    return [problem.id.removeprefix("knowledgebase.") for problem in check_settings() if problem.hint]


@pytest.mark.parametrize(
    ("values", "ids"),
    [
        ({}, []),
        ({"DEBUG": True, "KB_SITE_URL": "http://localhost:8000"}, []),
        ({"DEBUG": True, "KB_SITE_URL": "http://wood.example.org"}, ["E001", "W001"]),
        ({"SECRET_KEY": "change me"}, ["E002"]),
        ({"KB_TRUSTED_PROXIES": ["0.0.0.0/0"]}, ["W002"]),
        ({"KB_IP_DATABASE": "nowhere.mmdb", "KB_CRAWL_WORKERS": 9}, ["W004", "W006"]),
        ({"KB_LLM_URL": "http://localhost:8080", "KB_LLM_MODEL": "small", "KB_LLM_KEY": "sk-1"}, []),
        ({"KB_LLM_URL": "http://models.example.org", "KB_LLM_KEY": "Bearer sk-1"}, ["W021", "W022", "W023"]),
        ({"KB_LLM_MODEL": "small"}, ["W020"]),
    ],
)
def test_unsafe_or_senseless_settings_are_named_with_a_hint(settings, values, ids):
    for name, value in values.items():
        setattr(settings, name, value)
    assert found() == ids


def test_a_misspelt_setting_is_noticed(monkeypatch):
    monkeypatch.setenv("KB_DATABSE_URL", "mysql://host/name")
    assert [problem.hint for problem in check_settings()] == ["Did you mean KB_DATABASE_URL?"]


def test_a_database_that_others_can_read_is_noticed(data_folder):
    (data_folder / environment.SQLITE_FILE).touch()
    (data_folder / environment.SQLITE_FILE).chmod(0o644)
    data_folder.chmod(0o755)
    assert found() == ["W003"]
    data_folder.chmod(0o700)
    assert found() == []


def test_the_site_address_is_taken_as_a_browser_would_send_it(monkeypatch):
    monkeypatch.setenv("KB_SITE_URL", "https://Bäume.Example.org:443/")
    assert environment.origin("KB_SITE_URL") == "https://xn--bume-loa.example.org"
    monkeypatch.setenv("KB_SITE_URL", "https://example.org/wood")
    with pytest.raises(ImproperlyConfigured, match="with no path"):
        environment.origin("KB_SITE_URL")


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgres://host/name", "must begin with mysql://"),
        ("mysql://user:hu/sh@host/name", "percent-encoded"),
        ("mysql://user@host", "must end in the database's name"),
        ("mysql://user@host/name?sslmode=require", "unknown option sslmode"),
        ("mysql://user@host/name?ssl-mode=yes", "ssl-mode must be one of"),
        ("mysql://user@host/name?ssl-mode=REQUIRED", "with the extra `mysql`"),
    ],
)
def test_a_database_address_that_cannot_work_says_why(url, cause, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "MySQLdb", None)
    with pytest.raises(ImproperlyConfigured, match=cause):
        environment.database(url, tmp_path)
