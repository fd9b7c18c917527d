"""Inserting many rows. `bulk_create` spends ten times as long building objects and SQL as the database does."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

from django.db import connection
from django.db.models import Model

from formats.streams import batches

ROWS_A_STATEMENT = 500


def reserve_ids(model: type[Model], count: int) -> Sequence[int]:
    """Rising ids for rows that must point at each other. Insert them in the same transaction."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)", [table, count]
            )
            return [pk for (pk,) in cursor.fetchall()]
        # The transaction holds SQLite's only write lock, and the insert moves the sequence on.
        cursor.execute("SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = %s", [table])
        (first,) = cursor.fetchone()
        return range(first, first + count)


def insert(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]], **shared: Any) -> None:
    """`rows` hold values as the database takes them. Other columns get the `shared` value or their default."""
    sample = model(**shared)
    rest: Mapping[str, Any] = {
        field.attname: field.get_db_prep_save(getattr(sample, field.attname), connection)
        for field in model._meta.concrete_fields
        if field.attname not in columns and not field.primary_key
    }
    names = [*columns, *rest]
    target = f"{model._meta.db_table} ({', '.join(map(connection.ops.quote_name, names))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            tail = tuple(rest.values())
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row((*row, *tail))
        else:
            # Written into the statement, because binding them again for each row would cost as much as the insert.
            literals = map(connection.schema_editor().quote_value, rest.values())
            places = f"({', '.join([*'?' * len(columns), *literals])})"
            for group in batches(rows, ROWS_A_STATEMENT):
                statement = f"INSERT INTO {target} VALUES {', '.join([places] * len(group))}"
                connection.connection.execute(statement, list(chain.from_iterable(group)))


@contextmanager
def tuned() -> Iterator[None]:
    """Goes around a transaction of `insert`s. Inside one, SQLite does not take these settings."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        # Each batch touches pages all over the index of fingerprints, which outgrows the usual 2 MB. A statement of
        # many rows also keeps a copy of each page that it changes, which would go to a file.
        cursor.execute("PRAGMA cache_size = -32768")
        cursor.execute("PRAGMA temp_store = MEMORY")
        try:
            yield
        finally:
            cursor.execute("PRAGMA temp_store = DEFAULT")


def insert_blob(model: type[Model], data: bytes, **shared: Any) -> None:
    """Through the ORM the bytes would be part of the statement, and psycopg remembers its last hundred statements."""
    insert(model, ["data"], [(data,)], **shared)


def refresh_statistics(model: type[Model]) -> None:
    """Until PostgreSQL gets round to it by itself, it plans as if the new rows were not there."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {model._meta.db_table}")
