"""Moves a knowledge base from SQLite to MySQL, by way of a backup."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, OperationalError, connection, connections
from django.db.utils import ConnectionHandler

from knowledgebase import environment
from knowledgebase.backups.dialects import ask
from knowledgebase.backups.file import BackupError
from knowledgebase.backups.restoring import require_empty, restore
from knowledgebase.backups.saving import Progress, back_up


def move_from_sqlite(folder: Path, progress: Progress = lambda line: None) -> int:
    """Copy the database in a data folder to this one, and say how many rows there were. The former is not changed."""
    if connection.vendor != "mysql":
        raise BackupError("First set KB_DATABASE_URL to the new MySQL database, as in mysql://user:password@host/name.")
    if not (folder / environment.SQLITE_FILE).is_file():
        raise BackupError(f"There is no {environment.SQLITE_FILE} in {folder}. Name the old data folder.")
    require_empty()
    with tempfile.TemporaryDirectory(dir=settings.KB_DATA_DIR) as scratch:
        with using_database("", folder):
            _have_alone()
            rows = back_up(Path(scratch) / "backup", progress)
        restore(Path(scratch) / "backup", progress)
    return rows


@contextmanager
def using_database(url: str, folder: Path) -> Iterator[None]:
    """Within the block, this thread's database is the one that these values of the settings would give."""
    usual = connections[DEFAULT_DB_ALIAS]
    other = ConnectionHandler({DEFAULT_DB_ALIAS: environment.database(url, folder)})[DEFAULT_DB_ALIAS]
    connections[DEFAULT_DB_ALIAS] = other
    try:
        yield
    finally:
        other.close()
        connections[DEFAULT_DB_ALIAS] = usual


def _have_alone() -> None:
    """A decision that was made after the copy would be left behind."""
    ask("PRAGMA busy_timeout = 0")
    ask("PRAGMA locking_mode = EXCLUSIVE")
    try:
        ask("BEGIN EXCLUSIVE")
    except OperationalError:
        raise BackupError("The SQLite database is in use. Stop the site and the workers first.") from None
    ask("COMMIT")
