"""Fills an empty database from a backup: its tables as they were then, its rows, and then the migrations since."""

from collections.abc import Collection
from pathlib import Path

from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from canon.url_causes import UrlCause
from catalog.models import Resource, Topic
from catalog.models.changes import new_epoch
from crawler.frontier.states import WAITING_ITS_TURN, move
from crawler.models import Url
from knowledgebase.backups import dialects, file, tables
from knowledgebase.backups.dialects import ask, quoted
from knowledgebase.backups.file import BackupError, BackupTable, Header, Migration
from knowledgebase.backups.saving import Progress

# These have rows in a database that nobody has used. The backup's rows replace them, ids and all.
FILLED_BY_MIGRATE = {
    *("auth_group", "auth_group_permissions", "auth_permission", "django_content_type"),
    *("catalog_changecounter", "django_migrations"),
}


def restore(path: Path, progress: Progress = lambda line: None) -> Header:
    """The rows go in as one transaction, so a restore that fails leaves the database empty, and can be run again."""
    require_empty()
    progress("Checking the file")
    header, contents, total = file.survey(path)
    if not tables.are_known(header.migrations):
        raise file.too_new(path, header.made_by)
    models = tables.models_at(header.migrations)
    for table in contents:
        if table.name not in models or set(table.columns) != tables.fields_of(models[table.name]).keys():
            raise BackupError(f"{path} does not fit this knowledgebase: the table {table.name} differs.")

    progress("Making the tables")
    _make_tables(header.migrations)
    for table in contents:
        if table.next_id:
            dialects.set_next_id(table.name, table.next_id)
    with connection.constraint_checks_disabled(), transaction.atomic(), dialects.indexing_afterwards():
        _load(path, {table.name: table for table in contents}, models, total, progress)
        ask("UPDATE catalog_changecounter SET epoch = %s", new_epoch())  # so that every search index is rebuilt

    progress("Bringing it up to date")
    dialects.settle([table.name for table in contents])
    ContentType.objects.clear_cache()
    call_command("migrate", verbosity=0)
    _end_leases()
    return header


def require_empty() -> None:
    for name in sorted(set(connection.introspection.table_names()) - tables.TRANSIENT - FILLED_BY_MIGRATE):
        if ask(f"SELECT 1 FROM {quoted(name)} LIMIT 1"):
            raise BackupError(
                f"The database {connection.settings_dict['NAME']} is not empty: {name} has rows. Nothing was changed."
                " Name a new one with KB_DATABASE_URL or, for SQLite, a new folder with KB_DATA_DIR."
            )


def _make_tables(migrations: Collection[Migration]) -> None:
    applied = set(MigrationRecorder(connection).applied_migrations())
    existing = set(connection.introspection.table_names())
    if applied != set(migrations):
        # They are empty, and either too new or left by a migration that was cut short, which MySQL cannot roll back.
        ours = {*tables.models_at(applied), *tables.models_at(migrations), "django_migrations"}
        with connection.constraint_checks_disabled():
            for name in sorted(ours & existing):
                ask(f"DROP TABLE {quoted(name)}")
        executor = MigrationExecutor(connection)
        everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
        executor.migrate([], [(step, False) for step, _ in everything if (step.app_label, step.name) in migrations])


def _load(
    path: Path, contents: dict[str, BackupTable], models: dict[str, type[Model]], total: int, say: Progress
) -> None:
    for name in contents:
        ask(f"DELETE FROM {quoted(name)}")
    done = 0
    for name, rows in file.batches(path):
        columns, fields = contents[name].columns, tables.fields_of(models[name])
        conversions = [tables.reading(fields[column]) for column in columns]
        sql = f"INSERT INTO {quoted(name)} ({quoted(*columns)}) VALUES ({', '.join(['%s'] * len(columns))})"
        try:
            with connection.cursor() as cursor:
                cursor.executemany(sql, tables.converted(rows, conversions))
        except (DataError, IntegrityError) as error:
            raise BackupError(f"The database refuses a row of {name}: {error}. Nothing was restored.") from error
        done += len(rows)
        say(f"{done:,} of {total:,} rows restored")


def _end_leases() -> None:
    """Their holders work on another database, if at all."""
    for topic in Topic.objects.all():
        move(
            topic,
            topic.urls.filter(state=Url.State.FETCHING),
            Url.State.WAITING,
            WAITING_ITS_TURN,
            cause=UrlCause.QUEUED,
        )
    for model in apps.get_app_config("crawler").get_models():
        if "lease" in tables.fields_of(model):
            model._base_manager.exclude(lease=0).update(lease=0)
    Resource.objects.exclude(claimed_until=None).update(claimed_by=None, claimed_until=None)
