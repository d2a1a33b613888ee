"""Tells a fault of the machine from a fault of the program, in a line for whoever hosts it."""

import errno
import os

from django.db import DatabaseError, InterfaceError, OperationalError

# By their words, since SQLite, MySQL and tantivy each wrap the system's error in one of their own.
_FULL = ("disk is full", "' is full", "disk full", *map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)))
_UNMIGRATED = ("no such table", "no such column", "doesn't exist", "Unknown column")
_CONNECTING = (1044, 1045, 1049, 1130, 1698, 2002, 2003, 2005)  # MySQL's numbers


class NewerDatabase(DatabaseError):
    """The argument names a migration that the database has, and this version lacks."""


def outage(error: BaseException | None) -> str:
    """What is wrong and what to do, if a disk is full or the database cannot be used. Otherwise nothing."""
    if isinstance(error, OperationalError | InterfaceError | NewerDatabase):
        return database_fault(error)
    if isinstance(error, OSError | ValueError | DatabaseError) and _is_full(error):
        return "The disk is full. Make room, and try again: what was stored is unharmed."
    return ""


def database_fault(error: DatabaseError | InterfaceError) -> str:
    if isinstance(error, NewerDatabase):
        return f"The database is of a later version of knowledgebase ({error}). Upgrade this machine, and restart it."
    said = " ".join(str(error.args[-1] if error.args else "").split()).rstrip(".") or "the connection was lost"
    advice = ""
    if _is_full(error):
        advice = " Make room on its disk, and try again: what was stored is unharmed."
    elif "disk I/O error" in said:
        advice = " See whether its disk is full."
    elif any(words in said for words in _UNMIGRATED):
        advice = " Run `knowledgebase migrate` first."
    elif "unable to open" in said or "readonly database" in said:
        advice = " Check KB_DATA_DIR and KB_DATABASE_URL, and that this user may write there."
    elif error.args and error.args[0] in _CONNECTING:
        advice = " Check KB_DATABASE_URL, and that the server is running."
    return f"The database says: {said}.{advice}"


def _is_full(error: BaseException) -> bool:
    return any(words.lower() in str(error).lower() for words in _FULL)
