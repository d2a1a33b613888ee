"""Writes the database, as it was at one moment, to a backup."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from pathlib import Path

from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model
from django.utils import timezone

from knowledgebase import VERSION
from knowledgebase.backups import dialects, file, tables
from knowledgebase.backups.dialects import ask, quoted
from knowledgebase.backups.file import BackupError, BackupTable, Header, Rows

Progress = Callable[[str], None]

ESSENTIALS = {"auth_user": "accounts", "catalog_resource": "resources", "catalog_topic": "topics"}


def back_up(path: Path, progress: Progress = lambda line: None) -> int:
    """Say how many rows it holds. A database that awaits `migrate` is backed up as it stands."""
    with dialects.snapshot():
        migrations = sorted(MigrationRecorder(connection).applied_migrations())
        if not migrations:
            raise BackupError("The database is new, so there is nothing to back up. Is it the right one?")
        _spare_fuller_backup(path)
        header = Header(VERSION, timezone.now().isoformat(timespec="seconds"), migrations)
        with closing(_contents(tables.models_at(migrations), progress)) as contents:
            return file.write(path, header, contents)


def _spare_fuller_backup(path: Path) -> None:
    """A database that was lost and made anew must not replace the backup that could bring it back."""
    existing = connection.introspection.table_names()
    empty = [name for name in ESSENTIALS if name not in existing or not ask(f"SELECT 1 FROM {quoted(name)} LIMIT 1")]
    if empty and path.exists() and (table := file.first_with_rows(path, empty)):
        raise BackupError(
            f"{path} holds {ESSENTIALS[table]} and the database has none, so that backup is left alone."
            " If the database was lost, restore it. Otherwise name another file."
        )


def _contents(models: dict[str, type[Model]], progress: Progress) -> Generator[tuple[BackupTable, Iterator[Rows]]]:
    for name in sorted(models.keys() - tables.TRANSIENT):
        progress(f"Saving {name}")
        fields = tables.fields_of(models[name])
        conversions = [tables.writing(field) for field in fields.values()]
        table = BackupTable(name, list(fields), dialects.next_id(name))
        sql = f"SELECT {quoted(*fields)} FROM {quoted(name)} ORDER BY {quoted(str(models[name]._meta.pk.column))}"
        with closing(dialects.stream(sql)) as batches:
            yield table, (tables.converted(rows, conversions) for rows in batches)
