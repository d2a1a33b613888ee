"""Databases beside the test's own, to back up, restore into and upgrade."""

import os
import shutil
from contextlib import contextmanager
from io import StringIO
from unittest.mock import patch
from urllib.parse import urlsplit
from uuid import uuid4

from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import connection, connections

from knowledgebase.backups.dialects import ask
from knowledgebase.backups.moving import using_database
from knowledgebase.backups.tables import TRANSIENT

MYSQL_URL = os.environ.get("KB_TEST_DATABASE_URL", "")
KINDS = ["sqlite", "mysql"] if MYSQL_URL else ["sqlite"]


@contextmanager
def database_at(url, folder):
    """For this thread, and for those that start within the block."""
    with using_database(url, folder), patch.dict(connections.settings, default=connection.settings_dict):
        ContentType.objects.clear_cache()
        try:
            yield
        finally:
            ContentType.objects.clear_cache()


@contextmanager
def new_database(kind, folder, character_set="utf8mb4"):
    """One with no tables."""
    folder.mkdir(exist_ok=True)
    if kind == "sqlite":
        with database_at("", folder):
            yield
        return
    name, server = f"test_{uuid4().hex}", urlsplit(MYSQL_URL)
    with database_at(server._replace(path="/information_schema").geturl(), folder):
        ask(f"CREATE DATABASE {name} CHARACTER SET {character_set}")
        try:
            with database_at(server._replace(path=f"/{name}").geturl(), folder):
                yield
        finally:
            ask(f"DROP DATABASE {name}")


@contextmanager
def unused_database(kind, migrated_folder, folder):
    with new_database(kind, shutil.copytree(migrated_folder, folder, dirs_exist_ok=True)):
        if kind == "mysql":
            command("migrate")
        yield folder


def everything():
    """Each lasting table's rows, as Django reads them."""
    models = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    lasting = [model for model in models if model._meta.db_table not in TRANSIENT]
    return {model._meta.db_table: list(model._base_manager.order_by("pk").values()) for model in lasting}


def command(*arguments):
    """What it prints."""
    call_command(*map(str, arguments), stdout=(said := StringIO()), stderr=StringIO())
    return said.getvalue()
