"""A scratch PostgreSQL server on loopback. `python -m tests.postgres COMMAND` runs a command with its DATABASE_URL."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.processes import free_port

DEBIAN_FOLDERS = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
INITDB = shutil.which("initdb", path=os.pathsep.join([*DEBIAN_FOLDERS, os.environ.get("PATH", "")]))
# PostgreSQL refuses to run as root.
OWNER = "postgres" if os.geteuid() == 0 else None


class Postgres:
    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"

    @property
    def pid(self):
        return int((self.folder / "postmaster.pid").read_text().split()[0])

    def run(self, program, *arguments):
        command = [Path(INITDB).with_name(program), "-D", self.folder, *arguments]
        subprocess.run(command, check=True, user=OWNER, cwd=self.folder, stdout=subprocess.DEVNULL)

    def crash_and_restart(self):
        """An immediate stop writes no checkpoint, so the server has to recover from its log."""
        self.run("pg_ctl", "restart", "--wait", "--mode", "immediate", "--log", self.folder / "log")


@contextmanager
def scratch_postgres(**options):
    with tempfile.TemporaryDirectory(prefix="crowdplatform-postgres-") as folder:
        if OWNER:
            shutil.chown(folder, OWNER)
        server = Postgres(Path(folder))
        server.run("initdb", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-locale", "--no-sync")
        options = {"port": server.port, "listen_addresses": "127.0.0.1", "unix_socket_directories": "", **options}
        with (server.folder / "postgresql.conf").open("a") as configuration:
            configuration.writelines(f"{name} = '{value}'\n" for name, value in options.items())
        server.run("pg_ctl", "start", "--wait", "--log", server.folder / "log")
        try:
            yield server
        finally:
            server.run("pg_ctl", "stop", "--wait", "--mode", "immediate")


if __name__ == "__main__":
    with scratch_postgres(max_connections=300, fsync="off") as server:
        sys.exit(subprocess.call(sys.argv[1:], env={**os.environ, "DATABASE_URL": server.url}))
