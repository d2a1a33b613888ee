"""Queries that are turned into SQL once. For those of a search, that step costs more than the database's work."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

from django.db import connections
from django.db.models import QuerySet
from django.db.models.query import ModelIterable

MARKER = 1_987_654_321  # stands for the argument while the query is compiled

T = TypeVar("T")


class PreparedQuery(Generic[T]):
    """`query` makes a queryset of models, or of `values_list`, that uses its one argument once, in `=` or `IN`."""

    def __init__(self, query: Callable[[int], QuerySet[Any, T]]) -> None:
        self._query = query
        self._compiled: WeakKeyDictionary[Any, _CompiledQuery] = WeakKeyDictionary()  # each thread has its connection

    def __call__(self, *values: int | str) -> list[T]:
        """Several values are for a query with `IN`."""
        connection = connections["default"]
        if not (compiled := self._compiled.get(connection)):
            compiled = self._compiled[connection] = _CompiledQuery(self._query(MARKER), connection)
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
        self._model = rows.model if rows._iterable_class is ModelIterable else None
        self._names = [column.target.attname for column in columns] if self._model else []

    def run(self, connection: Any, values: Collection[int | str]) -> list[Any]:
        with connection.cursor() as cursor:
            sql = ", ".join(["%s"] * len(values)).join(self._sql)
            cursor.execute(sql, [*self._parameters[0], *values, *self._parameters[1]])
            rows: Iterable[Any] = cursor.fetchall()
        if self._converters:
            rows = (self._converted(list(row), connection) for row in rows)
        return [self._model.from_db(connection.alias, self._names, row) for row in rows] if self._model else list(rows)

    def _converted(self, row: list[Any], connection: Any) -> tuple[Any, ...]:
        for at, (converters, column) in self._converters.items():
            for convert in converters:
                row[at] = convert(row[at], column, connection)
        return tuple(row)
