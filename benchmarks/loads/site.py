"""Setting up our own site for a load."""

import json
import os
import secrets
import subprocess
import sys
from pathlib import Path

import psycopg

from tests.postgres import Postgres

REPOSITORY = Path(__file__).resolve().parents[2]


def execute(database_url: str, statement: str) -> None:
    with psycopg.connect(database_url, autocommit=True) as connection:
        connection.execute(statement)


def new_database(server: Postgres) -> str:
    name = f"load_{secrets.token_hex(4)}"
    execute(server.url, f"CREATE DATABASE {name}")
    return server.url.removesuffix("postgres") + name


def environment(home: Path, database_url: str) -> dict[str, str]:
    """As in production, request log included, but with no rate limit on workers who never stop to think."""
    return {
        **{name: value for name, value in os.environ.items() if not name.startswith("CROWDPLATFORM_")},
        "CROWDPLATFORM_HOME": str(home),
        "CROWDPLATFORM_JSON_LOGS": "true",
        "CROWDPLATFORM_API_REQUESTS_PER_MINUTE": "1000000",
        "DATABASE_URL": database_url,
    }


def call(env: dict[str, str], module: str, argument: object) -> dict:
    """Run one of this package's modules on the site's database, with JSON in and out."""
    command = [sys.executable, "-m", f"benchmarks.loads.{module}"]
    pipes = {"input": json.dumps(argument), "stdout": subprocess.PIPE, "text": True}
    return json.loads(subprocess.run(command, env=env, cwd=REPOSITORY, check=True, **pipes).stdout)
