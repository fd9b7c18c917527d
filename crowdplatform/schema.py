"""Bringing the database's tables up to date."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

ADVISORY_LOCK = int.from_bytes(b"crowd")


def migrate() -> None:
    with _one_process_at_a_time():
        call_command("migrate", interactive=False, verbosity=0)


def require_current() -> None:
    """Set up an empty database, but leave the upgrade of one with data to an operator who has a backup."""
    with _one_process_at_a_time():
        if not MigrationRecorder(connection).has_table():
            call_command("migrate", interactive=False, verbosity=0)
            return
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            raise CommandError("The database is from an older version. Run `crowdplatform migrate` first.")


@contextmanager
def _one_process_at_a_time() -> Iterator[None]:
    """Nodes that start together would otherwise all create the same tables."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
            try:
                yield
            finally:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])
    else:
        with (settings.HOME / "migrate.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
