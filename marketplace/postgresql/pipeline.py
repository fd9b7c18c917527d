"""Prepared statements on one connection, sent several at a time in libpq's pipeline mode.

A psycopg cursor spends more on each of our short statements than the server does, so this uses its `pq` layer.
"""

import select
import time
from dataclasses import dataclass
from typing import Any

import psycopg
from psycopg.adapt import PyFormat, Transformer
from psycopg.errors import error_from_result
from psycopg.pq import ExecStatus, Format, TransactionStatus
from psycopg.pq.abc import PGresult

PLAN_SECONDS = 10
_TIME_LOADER: Any = psycopg.adapters.get_loader(psycopg.adapters.types["timestamptz"].oid, Format.TEXT)


@dataclass(eq=False)
class _Statement:
    name: bytes
    text: bytes
    formats: list[PyFormat]
    adapter: psycopg.abc.Transformer
    is_prepared: bool = False


class Pipeline:
    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self.connection, self.wire = connection, connection.pgconn
        self.context = psycopg.Cursor(connection)
        # Django's own reads times in Python. The connection is in UTC, so both give the same.
        self.context.adapters.register_loader("timestamptz", _TIME_LOADER)
        self.socket = select.poll()
        self.statements: dict[str, _Statement] = {}
        self.waiting: list[tuple[_Statement, Any]] = []
        self.planned_at = time.monotonic()

    def add(self, sql: str, values: list[Any]) -> _Statement:
        """Have it run at the next `send`."""
        if not (statement := self.statements.get(sql)):
            text = sql % tuple(f"${number}" for number in range(1, len(values) + 1))
            name, formats = f"compiled_{len(self.statements)}", [PyFormat.TEXT] * len(values)
            statement = _Statement(name.encode(), text.encode(), formats, Transformer(self.context))
            self.statements[sql] = statement
        self.waiting.append((statement, statement.adapter.dump_sequence(values, statement.formats)))
        return statement

    def run(self, sql: str, values: list[Any]) -> tuple[list[Any], int]:
        """Its rows and their count, after all that was waiting."""
        adapter = self.add(sql, values).adapter
        result = self.send()
        if rows := result.ntuples:
            adapter.set_pgresult(result, set_loaders=adapter.pgresult is None)
            return adapter.load_rows(0, rows, tuple), rows
        return [], result.command_tuples or 0

    def send(self) -> PGresult:
        """Run all that is waiting, in order, up to the first error. Returns the last result."""
        try:
            self.wire.enter_pipeline_mode()
            results = self._read(self._write())
            self.wire.exit_pipeline_mode()
        except BaseException:
            # Replies may still be on their way, and the next statement would take them for its own.
            self.connection.close()
            raise
        for result in results:
            if result.status == ExecStatus.FATAL_ERROR:
                raise error_from_result(result)
        return results[-1]

    def _write(self) -> list[_Statement | None]:
        """Returns, for each command sent, the statement that it prepares, if any."""
        wire, waiting = self.wire, self.waiting
        self.waiting = []
        commands: list[_Statement | None] = []
        if wire.transaction_status == TransactionStatus.IDLE and not self.connection.autocommit:
            wire.send_query_params(b"BEGIN", None)
            commands.append(None)
        # A plan made for an empty table reads all of it, and would go on doing so as the table grows.
        if (now := time.monotonic()) - self.planned_at > PLAN_SECONDS:
            self.planned_at = now
            wire.send_query_params(b"DISCARD PLANS", None)
            commands.append(None)
        for statement, values in waiting:
            if not statement.is_prepared and statement not in commands:
                wire.send_prepare(statement.name, statement.text)
                commands.append(statement)
            wire.send_query_prepared(statement.name, values)
            commands.append(None)
        wire.pipeline_sync()
        return commands

    def _read(self, commands: list[_Statement | None]) -> list[PGresult]:
        """Each command gets a result and then None. One more result marks the end."""
        results = []
        for prepares in commands:
            results.append(result := self._next_result())
            self.wire.get_result()
            if prepares:
                prepares.is_prepared = result.status == ExecStatus.COMMAND_OK
        self._next_result()
        return results

    def _next_result(self) -> PGresult:
        wire = self.wire
        # Left to wait by itself, `get_result` would stop the process's other threads too.
        while wire.is_busy():
            self.socket.register(wire.socket, select.POLLIN | (select.POLLOUT if wire.flush() else 0))
            self.socket.poll()
            wire.consume_input()
        if not (result := wire.get_result()):
            raise psycopg.OperationalError("The connection to the database was lost.")
        return result
