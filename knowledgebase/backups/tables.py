"""Which tables a backup holds, and how their values are written so that both databases read them alike."""

from base64 import b64decode, b64encode
from collections.abc import Callable, Collection, Sequence
from typing import Any

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, Model

from knowledgebase.backups.file import Migration

# What means nothing once the processes have stopped. Django's and django-q's tables here also hold all the pickles.
TRANSIENT = {
    *("axes_accessattempt", "axes_accessattemptexpiration", "django_session"),
    *("django_q_ormq", "django_q_schedule", "django_q_task"),
    *("crawler_heartbeat", "crawler_slot", "crawler_taskkey"),
}
WRITTEN_AS_TEXT = ("DateField", "DecimalField", "TimeField", "UUIDField")

Conversion = Callable[[Any], Any]


def models_at(migrations: Collection[Migration]) -> dict[str, type[Model]]:
    """By table, as those migrations leave them, whatever this version has changed since."""
    state = MigrationLoader(None).project_state(list(migrations))
    models = state.apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if model._meta.managed and not model._meta.proxy}


def are_known(migrations: Collection[Migration]) -> bool:
    return set(migrations).issubset(MigrationLoader(None).graph.nodes)


def fields_of(model: type[Model]) -> dict[str, Field[Any, Any]]:
    """By column."""
    return {str(field.column): field for field in model._meta.local_concrete_fields if not field.generated}


def writing(field: Field[Any, Any]) -> Conversion | None:
    """From what the database's driver gives to what JSON can hold. Numbers, text and JSON text need nothing."""
    match _kind(field):
        case "BinaryField":
            return lambda value: b64encode(value).decode()
        case "BooleanField":
            return bool
        case "DateTimeField":
            return lambda value: f"{value.isoformat()}Z"
        case kind if kind in WRITTEN_AS_TEXT:
            return lambda value: str(field.to_python(value))
    return None


def reading(field: Field[Any, Any]) -> Conversion | None:
    match _kind(field):
        case "BinaryField":
            return b64decode
        case "DateTimeField":
            return lambda value: value.replace("T", " ").removesuffix("Z")
        case kind if kind in WRITTEN_AS_TEXT:
            return lambda value: field.get_db_prep_save(field.to_python(value), connection)
    return None


def converted(rows: Sequence[Sequence[Any]], conversions: Sequence[Conversion | None]) -> list[list[Any]]:
    lists = [list(row) for row in rows]
    for position, convert in enumerate(conversions):
        if convert:
            for row in lists:
                if row[position] is not None:
                    row[position] = convert(row[position])
    return lists


def _kind(field: Any) -> str:
    return _kind(field.target_field) if field.is_relation else str(field.get_internal_type())
