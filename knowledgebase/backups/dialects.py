"""What Django has no word for, in SQLite and in MySQL."""

import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from django.db import connection

from knowledgebase.backups.file import Rows

ROWS_AT_ONCE = 25  # few, since a row may be megabytes


def quoted(*names: str) -> str:
    return ", ".join(map(connection.ops.quote_name, names))


def ask(sql: str, *values: Any) -> Any:
    """The last column of the first row, if there is one."""
    with connection.cursor() as cursor:
        cursor.execute(sql, values or None)
        return row[-1] if (row := cursor.fetchone()) else None


@contextmanager
def snapshot() -> Iterator[None]:
    """All reads see one moment, and no writer waits.

    `atomic` would do neither: on SQLite it takes the write lock, and on MySQL each query sees the latest commits.
    """
    if connection.vendor == "sqlite":
        ask("BEGIN DEFERRED")
    else:
        ask("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        ask("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY")
    try:
        yield
    finally:
        connection.close()


def stream(sql: str) -> Generator[Rows]:
    """Rows as they arrive. MySQL's usual cursor would first take the whole table into memory."""
    kinds = [] if connection.vendor == "sqlite" else [connection.Database.cursors.SSCursor]  # type: ignore[attr-defined]
    with connection.wrap_database_errors, closing(connection.connection.cursor(*kinds)) as cursor:
        cursor.execute(sql)
        while rows := cursor.fetchmany(ROWS_AT_ONCE):
            yield rows


def next_id(table: str) -> int | None:
    if connection.vendor == "sqlite":
        last = ask("SELECT seq FROM sqlite_sequence WHERE name = %s", table)
        return last + 1 if last else None
    # Oracle's information_schema may be a day behind.
    found = re.search(r"\n\) .*?AUTO_INCREMENT=(\d+)", ask(f"SHOW CREATE TABLE {quoted(table)}"))
    return int(found[1]) if found else None


def set_next_id(table: str, number: int) -> None:
    """Not in a transaction, which MySQL would commit."""
    if connection.vendor == "sqlite":
        ask("DELETE FROM sqlite_sequence WHERE name = %s", table)
        ask("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", table, number - 1)
    else:
        ask(f"ALTER TABLE {quoted(table)} AUTO_INCREMENT = {number:d}")


@contextmanager
def indexing_afterwards() -> Iterator[None]:
    """Within a transaction. An index is much quicker to build than to keep up, but MySQL would commit to drop one."""
    indexes = []
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL ORDER BY rowid"
            )
            indexes = cursor.fetchall()
    for name, _ in indexes:
        ask(f"DROP INDEX {quoted(name)}")
    yield
    for _, sql in indexes:
        ask(sql)


def settle(tables: Sequence[str]) -> None:
    """After a large load, SQLite's log is as large as the database, and MySQL plans queries for empty tables."""
    ask("PRAGMA wal_checkpoint(TRUNCATE)" if connection.vendor == "sqlite" else f"ANALYZE TABLE {quoted(*tables)}")
