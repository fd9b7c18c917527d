"""A real site for tests and benchmarks: `crowdplatform serve` in processes of its own, and a visitor to it."""

import os
import subprocess
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import requests

from tests.processes import CROWDPLATFORM, free_port, running, wait_until


@dataclass
class Node:
    process: subprocess.Popen
    port: int
    log: Path

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def output(self):
        return self.log.read_text()

    def service(self, name):
        """The first process of "web" or "jobs", or None while it is being restarted."""
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                if f"crowdplatform.serving.{name}" in child.cmdline():
                    return child
        return None

    def answers(self, path="/healthz"):
        assert self.process.poll() is None, self.output()
        with suppress(requests.RequestException):
            return visitor().get(self.url + path, timeout=10).ok


@contextmanager
def serving(env, folder, *options, command="serve", port=None, cwd=None):
    """Start a node, and wait until it is ready. Its output goes to a file in `folder`."""
    port = port or free_port()
    log = folder / f"node-{port}.log"
    arguments = [*CROWDPLATFORM, command, "--port", str(port), *options]
    with log.open("a") as file, running(arguments, env=env, cwd=cwd, stdout=file, stderr=file) as process:
        node = Node(process, port, log)
        wait_until(lambda: "Running jobs" in node.output() if "jobs" in options else node.answers(), 300)
        yield node


def visitor():
    session = requests.Session()
    # Never through a proxy that the environment names.
    session.trust_env = False
    return session


def submit(session, url, **fields):
    """Open a page and send its form, as a browser would."""
    page = session.get(url)
    origin = "/".join(page.url.split("/")[:3])
    fields["csrfmiddlewaretoken"] = session.cookies["csrftoken"]
    return session.post(page.url, fields, headers={"Origin": origin})


def home_env(home, **variables):
    return {**os.environ, "CROWDPLATFORM_HOME": str(home), **variables}


def database_url(name):
    """Of a database on the tests' PostgreSQL server."""
    return urlsplit(os.environ["TEST_DATABASE_URL"])._replace(path=f"/{name}").geturl()


def command(env, *arguments, check=True):
    result = subprocess.run([*CROWDPLATFORM, *map(str, arguments)], env=env, capture_output=True, text=True)
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result
