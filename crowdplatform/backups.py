"""Backups that either database can write and either can restore.

A backup is a zip file with one JSON Lines file for each table, and a manifest that names the migrations that
the tables had. Rows are read and written through the models as those migrations left them, so any later version
can back up an old database and restore an old backup.
"""

import base64
import io
import json
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DataError, IntegrityError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import CharField, Field, IntegerField, JSONField, Model, TextField

from crowdplatform import __version__, schema
from formats.streams import batches
from marketplace import clock
from marketplace.models import Campaign, User

MANIFEST = "manifest.json"
# Migrations and the sweep remake these, people sign in again, and the site uses no groups or permissions.
APPS_LEFT_OUT = {"auth", "contenttypes", "django_q", "sessions"}
STORED_AS_READ = CharField, TextField, IntegerField
# Few, because a row may be a megabyte of an upload.
ROWS_AT_ONCE = 100

Migrations = list[tuple[str, str]]


def write_backup(path: Path) -> int:
    """Write the database as it stands at one moment, while work goes on. Return the number of rows."""
    with (
        tempfile.TemporaryDirectory(dir=path.parent, prefix=".draft-") as drafts,
        tempfile.NamedTemporaryFile(dir=drafts, delete=False) as draft,
    ):
        with _snapshot(), ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=3) as archive:
            loader = MigrationLoader(connection)
            applied = sorted(loader.applied_migrations)
            if not applied:
                raise CommandError("There is nothing to back up. Check CROWDPLATFORM_HOME and DATABASE_URL.")
            tables = {model._meta.db_table: _write_table(archive, model) for model in _models(loader, applied)}
            made = {"version": __version__, "made_at": clock.now().isoformat()}
            archive.writestr(MANIFEST, json.dumps({**made, "migrations": applied, "tables": tables}, indent=1))
        draft.flush()
        os.fsync(draft.fileno())
        # Only a whole backup gets its name.
        Path(draft.name).rename(path)
    return sum(table["rows"] for table in tables.values())


def restore_backup(path: Path) -> int:
    """Fill a database that has no accounts or campaigns, and bring it up to date. Return the number of rows."""
    _require_no_data()
    try:
        with ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            applied = [(app, name) for app, name in manifest["migrations"]]
            executor = MigrationExecutor(connection)
            models = _models(executor.loader, applied)
            _migrate_to(executor, applied)
            # While any row lacks its parent, SQLite would search the children of every row that arrives.
            with connection.constraint_checks_disabled(), transaction.atomic(), connection.cursor() as cursor:
                for model in models:
                    _read_table(archive, model, manifest["tables"][model._meta.db_table]["columns"])
                connection.check_constraints()
                for statement in connection.ops.sequence_reset_sql(no_style(), models):
                    cursor.execute(statement)
    except (BadZipFile, KeyError, ValueError, zlib.error) as error:
        raise CommandError(f"{path} is damaged or is not a backup, and nothing was restored: {error}") from error
    except (DataError, IntegrityError) as error:
        raise CommandError(f"The database refuses a row of {path}, and nothing was restored: {error}") from error
    schema.migrate()
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
    return sum(table["rows"] for table in manifest["tables"].values())


@contextmanager
def _snapshot() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield
        else:
            # `atomic` would take SQLite's write lock, and stop all work for as long as the backup takes.
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")


def _models(loader: MigrationLoader, applied: Migrations) -> list[type[Model]]:
    if unknown := [f"{app}.{name}" for app, name in applied if (app, name) not in loader.disk_migrations]:
        raise CommandError(f"The data comes from a newer version of crowdplatform: this one lacks {unknown[0]}.")
    apps = loader.project_state([node for node in applied if node in loader.graph.nodes]).apps
    return [
        model
        for model in apps.get_models(include_auto_created=True)
        if not model._meta.proxy and not APPS_LEFT_OUT & _apps_touched_by(model)
    ]


def _apps_touched_by(model: type[Model]) -> set[str]:
    targets = [field.related_model for field in model._meta.concrete_fields if field.related_model]
    return {each._meta.app_label for each in [model, *targets]}  # type: ignore[union-attr]


def _write_table(archive: ZipFile, model: type[Model]) -> dict[str, Any]:
    columns = [field.attname for field in model._meta.concrete_fields]
    encode = json.JSONEncoder(default=_as_text, ensure_ascii=False).encode
    table, count = model._base_manager.order_by("pk").values_list(*columns), 0
    with archive.open(f"{model._meta.db_table}.jsonl", "w", force_zip64=True) as member:
        for rows in batches(table.iterator(ROWS_AT_ONCE), ROWS_AT_ONCE):
            member.write("".join(f"{encode(row)}\n" for row in rows).encode())
            count += len(rows)
    return {"columns": columns, "rows": count}


def _as_text(value: object) -> str:
    """Django's own encoder would cut times to milliseconds, and the queue is ordered by time."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _require_no_data() -> None:
    tables = connection.introspection.table_names()
    if any(model._meta.db_table in tables and model.objects.exists() for model in (User, Campaign)):
        raise CommandError(
            "This database already has accounts or campaigns. "
            "Restore into a new CROWDPLATFORM_HOME, or a new database in DATABASE_URL."
        )


def _migrate_to(executor: MigrationExecutor, applied: Migrations) -> None:
    graph, done = executor.loader.graph, executor.loader.applied_migrations.keys()
    # Django would take a target that is done for a wish to go back to it.
    nodes = {node for node in applied if node in graph.nodes} - done
    if done - set(applied):
        raise CommandError("This database has newer tables than the backup. Restore into one that was never used.")
    executor.migrate(sorted(nodes, key=lambda node: len(graph.forwards_plan(node))))


def _read_table(archive: ZipFile, model: type[Model], columns: list[str]) -> None:
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields = [by_name[column] for column in columns]
    quote = connection.ops.quote_name
    table, names = quote(model._meta.db_table), ", ".join(quote(str(field.column)) for field in fields)
    with connection.cursor() as cursor, archive.open(f"{model._meta.db_table}.jsonl") as member:
        # A site that was only started already has a heartbeat and an admin link.
        cursor.execute(f"DELETE FROM {table}")
        rows = _as_stored(fields, io.BufferedReader(member))  # type: ignore[type-var]
        # Plain SQL, because saving through the ORM would stamp rows with the present time.
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {table} ({names}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            for some in batches(rows, ROWS_AT_ONCE):
                cursor.executemany(f"INSERT INTO {table} ({names}) VALUES ({', '.join(['%s'] * len(fields))})", some)


def _as_stored(fields: list[Field], lines: Iterable[bytes]) -> Iterator[list[Any]]:
    # Reaching it through `connection` for each cell would double the time.
    database = connections[DEFAULT_DB_ALIAS]
    to_convert = [(place, field) for place, field in enumerate(fields) if not isinstance(field, STORED_AS_READ)]
    for line in lines:
        row = json.loads(line)
        for place, field in to_convert:
            if isinstance(row[place], str) or isinstance(field, JSONField):
                row[place] = field.get_db_prep_save(field.to_python(row[place]), database)
        yield row
