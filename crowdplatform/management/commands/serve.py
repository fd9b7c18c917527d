import fcntl
import os
import socket
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.utils.crypto import salted_hmac

from crowdplatform import admins, schema
from crowdplatform.serving.supervisor import Service, supervise

LOOPBACK = ("127.0.0.1", "localhost", "::1")
EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


class Command(BaseCommand):
    help = "Run the site: bring the database up to date, then serve pages and run jobs."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="address to listen on (default %(default)s)")
        parser.add_argument("--port", type=positive, default=8000, help="(default %(default)s)")
        parser.add_argument("--only", choices=["web", "jobs"], help="run one half, on a site with several machines")
        parser.add_argument(
            "--workers",
            type=positive,
            default=min(os.cpu_count() or 1, 4),
            help="web processes (default: one for each core, up to 4)",
        )
        parser.add_argument("--threads", type=positive, default=4, help="threads in each (default %(default)s)")

    def handle(self, *args: Any, host: str, port: int, only: str | None, **options: Any) -> None:
        if only != "jobs":
            host = _free_address(host, port)
        schema.migrate()
        self.warn_of_another_key()
        local_host = EVERY_INTERFACE.get(host, host)
        self.greeting = "Running jobs." if only == "jobs" else _greeting(local_host, port)
        connection.close()

        with tempfile.TemporaryDirectory(prefix="crowdplatform-") as scratch:
            # systemd clears old files out of /tmp, but not out of a locked folder.
            fcntl.flock(os.open(scratch, os.O_RDONLY), fcntl.LOCK_SH)
            environment = _environment(Path(scratch), host)
            services = []
            if only != "jobs":
                arguments = [host, str(port), str(options["workers"]), str(options["threads"])]
                services.append(Service("crowdplatform.serving.web", arguments, environment))
            if only != "web":
                services.append(Service("crowdplatform.serving.jobs", [], environment))

            def greet_when_ready() -> None:
                if self.greeting and (only == "jobs" or _is_listening(local_host, port)):
                    self.stdout.write(self.greeting)
                    self.stdout.flush()
                    self.greeting = ""

            supervise(services, greet_when_ready)

    def warn_of_another_key(self) -> None:
        fingerprint = salted_hmac("fingerprint", "", algorithm="sha256").hexdigest()[:8]
        if cache.get("secret-key-fingerprint", fingerprint) != fingerprint:
            self.stderr.write(
                "This database was last served with another secret key. Nodes that share a database need the same "
                "CROWDPLATFORM_SECRET_KEY, or they sign each other's users out and discard each other's jobs."
            )
        cache.set("secret-key-fingerprint", fingerprint, timeout=None)


def _free_address(host: str, port: int) -> str:
    """Granian takes no host names, and would share a busy port with another granian instead of failing."""
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        socket.create_server((str(address[0]), port), family=family).close()
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}. Choose another with --port.") from error
    return str(address[0])


def _is_listening(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True


def _greeting(host: str, port: int) -> str:
    url = settings.PUBLIC_URL or f"http://{f'[{host}]' if ':' in host else host}:{port}"
    lines = [f"crowdplatform is running at {url}/ with its data in {_data_place()}. Ctrl-C stops it."]
    if not admins.any_admin():
        lines += ["", "Create the first admin with this link, which works once:", f"  {url}{admins.new_admin_link()}"]
    return "\n".join(lines)


def _data_place() -> str:
    return "PostgreSQL" if connection.vendor == "postgresql" else str(settings.HOME)


def _environment(scratch: Path, host: str) -> dict[str, str]:
    for folder in ("static", "metrics"):
        (scratch / folder).mkdir()
    # A checkout that is run through manage.py need not be installed.
    checkout = {"PYTHONPATH": str(settings.BASE_DIR)} if (settings.BASE_DIR / "manage.py").exists() else {}
    return {
        **checkout,
        # The numerical libraries would start a thread for each core in every process.
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        # Visitors from a local network use whatever name this machine has there.
        "CROWDPLATFORM_ANY_HOST": str(host not in LOOPBACK),
        **os.environ,
        "CROWDPLATFORM_STATIC_ROOT": str(scratch / "static"),
        "PROMETHEUS_MULTIPROC_DIR": str(scratch / "metrics"),
    }
