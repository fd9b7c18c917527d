"""In a transaction, a write whose result nobody reads waits here, and goes with the next statement or the commit."""

from typing import Any

from django.db import InternalError
from django.db.backends.postgresql import base
from psycopg.pq import TransactionStatus

from marketplace.postgresql.pipeline import Pipeline

MOST_WAITING = 50


class DatabaseWrapper(base.DatabaseWrapper):
    pipeline: Pipeline

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        self.pipeline = Pipeline(connection)
        return connection

    def init_connection_state(self) -> None:
        super().init_connection_state()
        # Compiling a report's query takes longer than running it, and so does planning a prepared statement again.
        # PgBouncer would refuse these as start-up options.
        self.connection.execute("SET jit = off; SET plan_cache_mode = force_generic_plan")

    def run_prepared(self, sql: str, values: list[Any], *, may_wait: bool) -> tuple[list[Any], int]:
        self.close_if_health_check_failed()
        if self.connection is None:
            self.ensure_connection()
        self.validate_no_broken_transaction()
        with self.wrap_database_errors:
            if may_wait and self.in_atomic_block and len(self.pipeline.waiting) < MOST_WAITING:
                self.pipeline.add(sql, values)
                return [], 0
            return self.pipeline.run(sql, values)

    def create_cursor(self, name: str | None = None) -> Any:
        if self.pipeline.waiting:
            self.pipeline.send()
        return super().create_cursor(name)

    def _commit(self) -> None:
        if self.connection is not None and self.pipeline.waiting:
            # Sent with them, so that the locks they take are not held while this process waits for its turn.
            with self.wrap_database_errors:
                self.pipeline.run("COMMIT", [])
        elif self.connection is not None and self.pipeline.wire.transaction_status == TransactionStatus.INERROR:
            # A write that waited fails in the midst of other code, which may take the error for its own and go on.
            raise InternalError("A statement of this transaction failed, so it cannot be committed.")
        else:
            super()._commit()  # type: ignore[misc]

    def _rollback(self) -> None:
        if self.connection is not None:
            self.pipeline.waiting.clear()
        super()._rollback()  # type: ignore[misc]

    def _savepoint_rollback(self, sid: str) -> None:
        # Setting a savepoint sends what waits, so all that waits now came after it.
        self.pipeline.waiting.clear()
        super()._savepoint_rollback(sid)  # type: ignore[misc]
