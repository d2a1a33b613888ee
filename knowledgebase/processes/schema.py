"""Whether the database is as this version expects it."""

import math
import pkgutil
import time
from collections.abc import Callable
from contextlib import closing
from functools import cache
from importlib.util import find_spec
from typing import Any

from django.apps import apps
from django.core.management.base import CommandError
from django.db import DatabaseError, InterfaceError, connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from catalog.db.errors import NewerDatabase

CHECK_SECONDS = 1


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def require_migrated() -> None:
    if not is_migrated():
        raise CommandError("The database is new, or of an older version. Run `knowledgebase migrate` first.")


def require_known() -> None:
    """Raise NewerDatabase if a later version has migrated it. One that cannot be reached passes."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except NewerDatabase:
        raise
    except (DatabaseError, InterfaceError):
        connection.close()


@cache
def known_migrations() -> frozenset[tuple[str, str]]:
    """By the names of their files, since importing them all would slow every command.

    The first call is at start-up, because an upgrade may replace the files under a running process.
    """
    names = set()
    for app in apps.get_app_configs():
        package = find_spec(str(MigrationLoader.migrations_module(app.label)[0]))
        for module in pkgutil.iter_modules((package and package.submodule_search_locations) or []):
            names.add((app.label, module.name))
    return frozenset(names)


class MigrationGuard:
    """Refuses every query while the database has a migration that this version lacks. It looks once a second."""

    def __init__(self) -> None:
        self._passed_at = -math.inf

    def __call__(self, execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
        if time.monotonic() >= self._passed_at + CHECK_SECONDS:
            if unknown := _applied_migrations(context["connection"]) - known_migrations():
                raise NewerDatabase(".".join(max(unknown)))
            self._passed_at = time.monotonic()
        try:
            return execute(sql, params, many, context)
        except DatabaseError:
            self._passed_at = -math.inf  # a migration may be the cause, and must not be blamed on a page
            raise


def guard_connection(connection: BaseDatabaseWrapper, **_: object) -> None:
    """For the signal `connection_created`, so that the site, the workers and every command are guarded alike."""
    others = [each for each in connection.execute_wrappers if not isinstance(each, MigrationGuard)]
    connection.execute_wrappers[:] = [MigrationGuard(), *others]


def _applied_migrations(database: Any) -> set[tuple[str, str]]:
    """Through the driver's own cursor, which has no guard."""
    try:
        with closing(database.connection.cursor()) as cursor:
            cursor.execute("SELECT app, name FROM django_migrations")
            return set(cursor.fetchall())
    except database.Database.Error:  # the database is new, or has a fault that the query itself will report
        return set()
