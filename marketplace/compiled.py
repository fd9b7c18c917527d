"""Queries that the ORM writes once and that then run many times.

An answer takes two dozen statements, and building them anew costs the ORM four times what running
them does. Use this module on the path of an answer, and the plain ORM everywhere else.

    @compiled.select
    def _tasks_of(segment_id: int, *, role: str) -> QuerySet[Task]:
        return Task.objects.filter(segment=segment_id, role=role)

The function runs once for each set of keyword arguments, with a placeholder for each positional one.
It may therefore branch on keywords only, and must not read the clock or anything else that changes.

On PostgreSQL, `write`, `add` and `save` wait for the transaction's next statement or its commit, and raise there.
"""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model, QuerySet
from django.db.models.base import ModelState
from django.db.models.query import FlatValuesListIterable, ModelIterable
from django.db.models.sql import UpdateQuery

P = ParamSpec("P")
R = TypeVar("R")
M = TypeVar("M", bound=Model)

Update = tuple[QuerySet[Any], dict[str, Any]]

_TAKEN_AS_THEY_ARE = {"sqlite": {bool, int, float, str}, "postgresql": {bool, int, float, str, datetime, UUID}}
_FIELD_FOR: dict[type, type[models.Field]] = {
    bool: models.BooleanField,
    int: models.BigIntegerField,
    float: models.FloatField,
    str: models.TextField,
    datetime: models.DateTimeField,
    UUID: models.UUIDField,
}


class _Placeholder(models.Expression):
    def __init__(self, position: int, kind: type) -> None:
        super().__init__(output_field=_FIELD_FOR[kind]())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


@dataclass(frozen=True)
class _Statement:
    sql: str
    placeholders: list[_Placeholder]

    @classmethod
    def of(cls, compiler: Any) -> "_Statement":
        """Constants go into the text, because a reused plan can match a partial index only to those."""
        sql, params = compiler.as_sql()
        quote = compiler.connection.schema_editor().quote_value
        texts = ["%s" if isinstance(param, _Placeholder) else quote(param).replace("%", "%%") for param in params]
        sql = sql.replace("%%", "%%%%") % tuple(texts)
        return cls(sql, [param for param in params if isinstance(param, _Placeholder)])

    def run(self, args: Sequence[Any], *, may_wait: bool = False) -> tuple[list[Any], int]:
        database = connections[DEFAULT_DB_ALIAS]
        values = [_for_database(args[slot.position], slot.output_field, database) for slot in self.placeholders]
        return _execute(database, self.sql, values, may_wait=may_wait)


def _execute(database: Any, sql: str, values: list[Any], *, may_wait: bool = False) -> tuple[list[Any], int]:
    """The rows, and how many were changed. `may_wait` says that the caller wants neither."""
    # Django's debug log and execute wrappers see only what passes through its cursors.
    if database.vendor == "postgresql" and not (database.queries_logged or database.execute_wrappers):
        return database.run_prepared(sql, values, may_wait=may_wait)
    with database.cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.fetchall() if cursor.description else [], cursor.rowcount


def _call_with_placeholders(build: Callable[..., R], shape: dict[str, Any]) -> R:
    parameters = inspect.signature(build).parameters.values()
    kinds = [parameter.annotation for parameter in parameters if parameter.kind == parameter.POSITIONAL_OR_KEYWORD]
    return build(*(_Placeholder(position, kind) for position, kind in enumerate(kinds)), **shape)


def select(build: Callable[P, QuerySet[Any, R]]) -> Callable[P, list[R]]:
    """For instances, with any `select_related` and annotations, or for a `values_list`."""

    @cache
    def prepare(**shape: Any) -> tuple[_Statement, Any, Any, Callable[[Any], Any]]:
        queryset: Any = _call_with_placeholders(build, shape)
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        statement = _Statement.of(compiler)
        columns = [column for column, *_ in compiler.select]
        return statement, compiler, compiler.get_converters(columns), _row_maker(queryset, compiler)

    @wraps(build)
    def run(*args: Any, **shape: Any) -> list[R]:
        statement, compiler, converters, make = prepare(**shape)
        rows, _ = statement.run(args)
        return [make(row) for row in (compiler.apply_converters(rows, converters) if converters else rows)]

    return run


def first(rows: list[R]) -> R | None:
    return rows[0] if rows else None


def get(model: type[M], pk: int, *, lock: bool = False) -> M:
    if rows := _by_pk(pk, model=model, lock=lock):
        return rows[0]
    raise model.DoesNotExist  # type: ignore[attr-defined]


def _row_maker(queryset: Any, compiler: Any) -> Callable[[Any], Any]:
    if queryset._iterable_class is FlatValuesListIterable:
        return lambda row: row[0]
    if queryset._iterable_class is not ModelIterable:
        return tuple
    return _instance_maker(compiler, compiler.klass_info, compiler.annotation_col_map)


def _instance_maker(compiler: Any, info: dict[str, Any], annotations: dict[str, int]) -> Callable[[Any], Any]:
    """`info` is the compiler's account of which columns hold one model, and of the models joined to it."""
    model = info["model"]
    places = {compiler.select[place][0].target.attname: place for place in info["select_fields"]} | annotations
    pk_place = places[model._meta.pk.attname]
    joins = [(join, _instance_maker(compiler, join, {})) for join in info.get("related_klass_infos", [])]

    def instance(row: Sequence[Any]) -> Model | None:
        if row[pk_place] is None:
            return None
        # As unpickling does: `from_db` spends most of its time on signals and descriptors.
        made = model.__new__(model)
        made.__dict__ = {name: row[place] for name, place in places.items()}
        made._state = ModelState()
        made._state.adding, made._state.db = False, DEFAULT_DB_ALIAS
        for join, make in joins:
            join["local_setter"](made, make(row))
        return made

    return instance


@select
def _by_pk(pk: int, *, model: type[Model], lock: bool) -> QuerySet[Any]:
    rows = model._default_manager.filter(pk=pk)
    return rows.select_for_update(no_key=True) if lock else rows


def update(build: Callable[P, Update]) -> Callable[P, int]:
    """`build` gives the rows and their new values. A call returns how many rows changed."""
    prepare = _updates(build)

    @wraps(build)
    def run(*args: Any, **shape: Any) -> int:
        _rows, changed = prepare(**shape).run(args)
        return changed

    return run


def write(build: Callable[P, Update]) -> Callable[P, None]:
    """Like `update`, where the count is not needed."""
    prepare = _updates(build)

    @wraps(build)
    def run(*args: Any, **shape: Any) -> None:
        prepare(**shape).run(args, may_wait=True)

    return run


def _updates(build: Callable[..., Update]) -> Callable[..., _Statement]:
    @cache
    def prepare(**shape: Any) -> _Statement:
        queryset, values = _call_with_placeholders(build, shape)
        query: Any = queryset.query.chain(UpdateQuery)
        query.add_update_values(values)
        return _Statement.of(query.get_compiler(DEFAULT_DB_ALIAS))

    return prepare


def insert(row: M) -> M:
    """Like `row.save()` on a new instance."""
    database = connections[DEFAULT_DB_ALIAS]
    if not database.features.can_return_columns_from_insert:
        row.save(force_insert=True)
        return row
    sql, fields = _insert_sql(type(row), 1)
    ((row.pk,),), _ = _execute(database, f"{sql} RETURNING id", _values(database, row, fields))
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def add(model: type[Model], copies: int = 1, **values: Any) -> None:
    """Like `insert`, where the row is not needed. Relations are given by their ids."""
    database = connections[DEFAULT_DB_ALIAS]
    sql, fields = _insert_sql(model, copies)
    row = [
        _for_database(values.pop(field.attname) if field.attname in values else field.get_default(), field, database)
        for field in fields
    ]
    if values:
        raise ValueError(f"{model.__name__} lacks the fields {list(values)}.")
    _execute(database, sql, row * copies, may_wait=True)


def save(row: Model, *names: str) -> None:
    """Like `row.save(update_fields=names)`."""
    database = connections[DEFAULT_DB_ALIAS]
    sql, fields = _save_sql(type(row), names)
    _execute(database, sql, [*_values(database, row, fields), row.pk], may_wait=True)


def _values(database: BaseDatabaseWrapper, row: Model, fields: list[models.Field]) -> list[Any]:
    return [_for_database(getattr(row, field.attname), field, database) for field in fields]


def _for_database(value: Any, field: models.Field, database: BaseDatabaseWrapper) -> Any:
    if value is None or (type(value) in _TAKEN_AS_THEY_ARE[database.vendor] and type(field) is not models.JSONField):
        return value
    return field.get_db_prep_save(value, database)


@cache
def _insert_sql(model: type[Model], count: int) -> tuple[str, list[models.Field]]:
    fields = [field for field in model._meta.fields if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    one_row = f"({', '.join(['%s'] * len(fields))})"
    return f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES {", ".join([one_row] * count)}', fields


@cache
def _save_sql(model: type[Model], names: tuple[str, ...]) -> tuple[str, list[models.Field]]:
    fields = [field for field in model._meta.fields if field.name in names]
    if len(fields) != len(names):
        raise ValueError(f"{model.__name__} lacks one of the fields {names}.")
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    return f'UPDATE "{model._meta.db_table}" SET {changes} WHERE "{model._meta.pk.column}" = %s', fields
