"""Queries that are turned into SQL once. For those of a search, that step costs more than the database's work."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, Generic, TypeVar

from django.db import connections
from django.db.models import JSONField, Model, QuerySet
from django.db.models.base import ModelState
from django.db.models.query import ModelIterable

MARKER = 1_987_654_321  # stands for the argument while the query is compiled
EMPTY_JSON = {"[]": list, "{}": dict}  # what most of a row's JSON columns hold

T = TypeVar("T")


class PreparedQuery(Generic[T]):
    """`query` makes a queryset of models, or of `values_list`, that uses its one argument once, as it is."""

    def __init__(self, query: Callable[[int], QuerySet[Any, T]]) -> None:
        self._query = query

    def __call__(self, *values: int | str) -> list[T]:
        """Several values are for a query with `IN`."""
        connection = connections["default"]
        prepared = vars(connection).setdefault("prepared_queries", {})  # so that they go when its thread ends
        if not (compiled := prepared.get(self)):
            compiled = prepared[self] = _CompiledQuery(self._query(MARKER), connection)
        return compiled.run(connection, values) if values else []


class _CompiledQuery:
    def __init__(self, rows: QuerySet[Any, Any], connection: Any) -> None:
        compiler: Any = rows.query.get_compiler(connection=connection)
        sql, parameters = compiler.as_sql()
        [at] = [at for at, value in enumerate(parameters) if str(value) == str(MARKER)]
        pieces = sql.split("%s")
        self._sql = "%s".join(pieces[: at + 1]), "%s".join(pieces[at + 1 :])
        self._parameters = parameters[:at], parameters[at + 1 :]
        columns = [column for column, *_ in compiler.select]
        self._converters = compiler.get_converters(columns)
        self._json = {at for at, column in enumerate(columns) if isinstance(column.output_field, JSONField)}
        self._model = rows.model if rows._iterable_class is ModelIterable else None
        self._names = [column.target.attname for column in columns] if self._model else []

    def run(self, connection: Any, values: Collection[int | str]) -> list[Any]:
        with connection.cursor() as cursor:
            sql = ", ".join(["%s"] * len(values)).join(self._sql)
            cursor.execute(sql, [*self._parameters[0], *values, *self._parameters[1]])
            rows: Iterable[Any] = cursor.fetchall()
        if self._converters:
            rows = (self._converted(list(row), connection) for row in rows)
        if not self._model:
            return list(rows)
        return [_loaded(self._model, connection.alias, zip(self._names, row, strict=True)) for row in rows]

    def _converted(self, row: list[Any], connection: Any) -> tuple[Any, ...]:
        for at, (converters, column) in self._converters.items():
            if at in self._json and (empty := EMPTY_JSON.get(row[at])):
                row[at] = empty()
                continue
            for convert in converters:
                row[at] = convert(row[at], column, connection)
        return tuple(row)


def _loaded(model: type[Model], database: str, values: Iterable[tuple[str, Any]]) -> Model:
    """As unpickling makes one. `from_db` takes several times as long, to send signals that no model here uses."""
    instance = model.__new__(model)
    vars(instance).update(values)
    instance._state = ModelState()
    instance._state.adding, instance._state.db = False, database
    return instance
