"""Tells a new installation from one whose database has gone, which must not be replaced in silence."""

from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import connection

from knowledgebase.environment import SQLITE_FILE

MARK_FILE = "has-database"
SIGNS_OF_USE = (MARK_FILE, "index")  # release 1.0 left no mark
ADVICE = (
    "Check KB_DATA_DIR and KB_DATABASE_URL, or bring it back with `knowledgebase restore FILE`."
    " To begin again with nothing, run `knowledgebase migrate`."
)


def mark_folder(**_: object) -> None:
    """For the signal `post_migrate`."""
    with suppress(OSError):  # doctor reports a folder that is full or read-only
        (settings.KB_DATA_DIR / MARK_FILE).touch()


def lost_file() -> str:
    """What has become of SQLite's file, if anything. It does not connect, since SQLite would make a new one."""
    if connection.vendor != "sqlite" or connection.is_in_memory_db():  # type: ignore[attr-defined]
        return ""
    path = Path(connection.settings_dict["NAME"])
    if not path.exists():
        return f"The database {path} has gone, though this data folder had one. {ADVICE}" if _was_used() else ""
    if not path.stat().st_size and (_was_used() or path == settings.KB_DATA_DIR / SQLITE_FILE):
        return f"The database {path} is an empty file. {ADVICE}"
    return ""


def lost_database() -> str:
    """The same for a database of either kind, which may also be there with no tables."""
    if loss := lost_file():
        return loss
    if _was_used() and not connection.introspection.table_names():
        return f"The database {connection.settings_dict['NAME']} is empty, though this data folder had one. {ADVICE}"
    return ""


def _was_used() -> bool:
    return any((settings.KB_DATA_DIR / name).exists() for name in SIGNS_OF_USE)
