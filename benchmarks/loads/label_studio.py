"""Label Studio from PyPI, served as we are: granian, the same processes and threads, persistent connections."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import requests

from benchmarks.loads import sentences
from benchmarks.loads.driver import Connection, RefusedError, Step
from formats.streams import batches
from tests.processes import free_port, running, wait_until
from tests.site import submit, visitor

REQUIREMENTS = ["label-studio==1.23.*", "granian"]
OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
}
# It has no variable for persistent connections.
APPLICATION = """from core.wsgi import application
from django.db import connections
connections.settings["default"]["CONN_MAX_AGE"] = 600
"""
QUESTION = """<View><Text name="source" value="$source"/><Text name="translation" value="$translation"/>
<Choices name="right" toName="translation"><Choice value="yes"/><Choice value="no"/></Choices></View>"""
ANSWER = {
    "result": [{"from_name": "right", "to_name": "translation", "type": "choices", "value": {"choices": ["yes"]}}]
}


def install(environment: Path) -> None:
    if not all((environment / "bin" / program).exists() for program in ("label-studio", "granian")):
        uv = [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "venv", "--allow-existing", "--python", sys.executable, environment], check=True)
        subprocess.run([*uv, "pip", "install", "--python", environment, *REQUIREMENTS], check=True)


@contextmanager
def serving(
    environment: Path, database_url: str, folder: Path, workers: int, threads: int
) -> Iterator[tuple[int, int]]:
    """Yield the server's port and process id."""
    (package,) = environment.glob("lib/python*/site-packages/label_studio")
    (folder / "persistent.py").write_text(APPLICATION)
    database, port = urlsplit(database_url), free_port()
    env = {
        **os.environ,
        **OFFLINE,
        "PYTHONPATH": f"{folder}{os.pathsep}{package}",
        "DJANGO_SETTINGS_MODULE": "core.settings.label_studio",
        "LABEL_STUDIO_BASE_DATA_DIR": str(folder),
        "LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN": "true",
        "LOG_LEVEL": "WARNING",
        "DJANGO_DB": "default",
        "POSTGRE_HOST": "127.0.0.1",
        "POSTGRE_PORT": str(database.port),
        "POSTGRE_NAME": database.path[1:],
    }
    granian = [environment / "bin/granian", "--interface=wsgi", f"--port={port}", "persistent:application"]
    with (folder / "label-studio.log").open("w") as log:
        options = {"env": env, "cwd": folder, "stdout": log, "stderr": log}
        if subprocess.call([environment / "bin/python", "-m", "django", "migrate"], **options):
            raise SystemExit(f"Label Studio did not migrate:\n{Path(log.name).read_text()[-3000:]}")
        with running([*granian, f"--workers={workers}", f"--blocking-threads={threads}"], **options) as process:
            wait_until(lambda: _answers(port), 180)
            yield port, process.pid


def _answers(port: int) -> bool:
    with suppress(requests.RequestException):
        return visitor().get(f"http://127.0.0.1:{port}/health/", timeout=60).ok
    return False


def prepare(port: int, items: int, users: int) -> list[Step]:
    """A project that wants five judgments of each item, and users who give them."""
    connections = [_sign_up(port, number) for number in range(users)]
    project = {"title": "Load", "label_config": QUESTION, "maximum_annotations": 5}
    project_id = json.loads(connections[0].send("POST", "/api/projects/", json.dumps(project)))["id"]
    for numbers in batches(range(items), 2000):
        sources = map(sentences.source, numbers)
        rows = [{"source": source, "translation": sentences.translation(source, True)} for source in sources]
        connections[0].send("POST", f"/api/projects/{project_id}/import", json.dumps(rows))
    return [_judge(connection, project_id) for connection in connections]


def _sign_up(port: int, number: int) -> Connection:
    site, session = f"http://127.0.0.1:{port}", visitor()
    submit(session, f"{site}/user/signup/", email=f"user{number}@example.org", password="a long enough phrase")
    token = session.get(f"{site}/api/current-user/token").json()["token"]
    return Connection(port, {"Authorization": f"Token {token}", "Content-Type": "application/json"})


def _judge(connection: Connection, project_id: int) -> Step:
    def step() -> bool:
        try:
            task = json.loads(connection.send("GET", f"/api/projects/{project_id}/next/"))
        except RefusedError as error:
            if str(error).startswith("404"):
                return False
            raise
        connection.send("POST", f"/api/tasks/{task['id']}/annotations/", json.dumps(ANSWER))
        return True

    return step
