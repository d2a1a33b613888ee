"""Writes many rows in one statement, without building a model for each.

The ORM's bulk_create and bulk_update spend more on each link than reading its page does.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db import connection
from django.db.models import BinaryField, DateTimeField, Field, Model
from django.db.models.constants import OnConflict

from catalog.db.chunks import chunks

MAX_CASES = 100  # in one statement, since each row is looked for among them all

Row = Sequence[Any]


def insert_rows(model: type[Model], names: Sequence[str], rows: Sequence[Row]) -> int:
    """Insert and count the rows that break no unique constraint. Fields that are not named take their defaults."""
    if not rows:
        return 0
    named = _fields(model, names)
    others = [field for field in model._meta.concrete_fields if field not in named and not field.primary_key]
    defaults = [field.get_db_prep_save(field.get_default(), connection) for field in others]
    rows = [(*row, *defaults) for row in _adapted(named, rows)]
    columns = ", ".join(map(_column, named + others))
    insert = f"{connection.ops.insert_statement(OnConflict.IGNORE)} {_table(model)} ({columns}) VALUES "
    values = f"({', '.join(map(_placeholder, named + others))})"
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.executemany(insert + values, rows)
        else:
            cursor.execute(insert + ", ".join([values] * len(rows)), [value for row in rows for value in row])
        return int(cursor.rowcount)


def update_rows(model: type[Model], names: Sequence[str], rows: Sequence[Row]) -> None:
    """Each row holds the values of the named fields, and last its id."""
    if not rows:
        return
    fields = _fields(model, names)
    rows = _adapted(fields, rows)
    pk = _column(model._meta.pk)
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            assignments = ", ".join(f"{_column(field)} = %s" for field in fields)
            cursor.executemany(f"UPDATE {_table(model)} SET {assignments} WHERE {pk} = %s", rows)
        else:
            # MySQL's executemany would make a round trip for each row.
            for chunk in chunks(rows, MAX_CASES):
                ids = [f"{row[-1]:d}" for row in chunk]
                assignments = ", ".join(_assignment(field, pk, ids) for field in fields)
                values = [row[at] for at in range(len(fields)) for row in chunk]
                cursor.execute(f"UPDATE {_table(model)} SET {assignments} WHERE {pk} IN ({', '.join(ids)})", values)


def update_models(instances: Sequence[Model], names: Sequence[str]) -> None:
    """Save the named fields, none of them JSON, of models of one class."""
    if instances:
        model = type(instances[0])
        attributes = [*(field.attname for field in _fields(model, names)), "pk"]
        update_rows(model, names, [[getattr(instance, name) for name in attributes] for instance in instances])


def _assignment(field: Field[Any, Any], pk: str, ids: Sequence[str]) -> str:
    placeholder = _placeholder(field)
    return f"{_column(field)} = CASE {pk} {' '.join([f'WHEN {each} THEN {placeholder}' for each in ids])} END"


def _fields(model: type[Model], names: Sequence[str]) -> list[Field[Any, Any]]:
    by_name = {field.name: field for field in model._meta.concrete_fields}
    return [by_name[name] for name in names]


def _adapted(fields: Sequence[Field[Any, Any]], rows: Sequence[Row]) -> Sequence[Row]:
    if not any(isinstance(field, DateTimeField) for field in fields):
        return rows
    adapt = connection.ops.adapt_datetimefield_value
    return [[adapt(value) if isinstance(value, datetime) else value for value in row] for row in rows]


def _table(model: type[Model]) -> str:
    return f"`{model._meta.db_table}`"


def _column(field: Field[Any, Any]) -> str:
    return f"`{field.column}`"


def _placeholder(field: Field[Any, Any]) -> str:
    return "_binary %s" if isinstance(field, BinaryField) and connection.vendor == "mysql" else "%s"
