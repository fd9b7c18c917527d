from argparse import ArgumentParser
from random import Random
from threading import Thread
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection

from crowdplatform import schema
from crowdplatform.management.commands.serve import LOOPBACK, positive
from lab.demo import history
from lab.demo.office import Office
from marketplace.models import Campaign


class Command(BaseCommand):
    help = "Serve a sample campaign that is under way, with simulated co-workers, from a data folder of its own."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="address to listen on (default %(default)s)")
        parser.add_argument("--port", type=positive, default=8000, help="(default %(default)s)")
        parser.add_argument("--fresh", action="store_true", help="erase the demo's data and start it again")

    def handle(self, *args: Any, host: str, port: int, fresh: bool, **options: Any) -> None:
        if not settings.DEMO:
            raise CommandError("Start the demo as `crowdplatform demo`, which keeps it away from the site's data.")
        if host not in LOOPBACK:
            self.stderr.write("Anyone who can reach this address can become the demo's admin.")
        if fresh:
            connection.close()
            for path in settings.HOME.glob("db.sqlite3*"):
                path.unlink()
        schema.migrate()
        if not (campaign := Campaign.objects.order_by("pk").first()):
            self.stdout.write("Simulating the campaign's first week...")
            self.stdout.flush()
            campaign = history.seed()
        Thread(target=Office(campaign, Random()).run_forever, daemon=True).start()
        call_command("serve", host=host, port=port, workers=1)
