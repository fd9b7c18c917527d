from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from crowdplatform.backups import restore_backup


class Command(BaseCommand):
    help = "Load a backup into a new database, SQLite or PostgreSQL, whichever it came from."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="a file from `crowdplatform backup`")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        try:
            rows = restore_backup(path)
        except OSError as error:
            raise CommandError(f"Cannot read {path}: {error.strerror}.") from error
        self.stdout.write(f"Restored {rows:,} rows. `crowdplatform audit` checks them.")
