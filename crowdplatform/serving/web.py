"""The web server: `python -m crowdplatform.serving.web HOST PORT WORKERS THREADS`, run by the supervisor."""

import gc
import os
import signal
import sys

import django
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from crowdplatform.serving.supervisor import GRACE_SECONDS, stop_with_supervisor

# Files of libraries that no page uses, and that would take seconds to compress.
UNUSED_STATIC = ["rest_framework", "redoc", "*.map"]


def _load_site() -> WSGIHandler:
    """With all its views, so that the collector need never walk the code that stays for good."""
    site = get_wsgi_application()
    get_resolver().check()
    gc.freeze()
    gc.set_threshold(20_000)
    return site


def serve_web(host: str, port: int, workers: int, threads: int) -> None:
    stop_with_supervisor(lambda: os.kill(os.getpid(), signal.SIGTERM))
    django.setup()
    if not (settings.STATIC_ROOT / "staticfiles.json").exists():
        call_command("collectstatic", interactive=False, ignore_patterns=UNUSED_STATIC, verbosity=0)
    # Granian's own loader would put the working directory on the import path.
    Granian(
        "crowdplatform.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=workers,
        # Each thread keeps a database connection.
        blocking_threads=threads,
        blocking_threads_idle_timeout=600,
        backlog=4096,
        websockets=False,
        log_level=LogLevels.error,
        log_dictconfig={**settings.LOGGING, "loggers": {}},
        respawn_failed_workers=True,
        respawn_interval=0.1,
        workers_kill_timeout=GRACE_SECONDS - 2,
    ).serve(target_loader=_load_site, wrap_loader=False)


if __name__ == "__main__":
    serve_web(sys.argv[1], *map(int, sys.argv[2:]))
