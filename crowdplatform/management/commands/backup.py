from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from crowdplatform.backups import write_backup
from marketplace import clock


class Command(BaseCommand):
    help = "Write all of the site's data to one file. The site can keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path",
            nargs="?",
            type=Path,
            default=Path(),
            help="a new .zip file, or a folder for a dated one (default: here)",
        )

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        if path.suffix.lower() != ".zip":
            path /= f"crowdplatform-{clock.now():%Y%m%d-%H%M%S}.zip"
        if path.exists():
            raise CommandError(f"{path} already exists. Choose another name.")
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            rows = write_backup(path)
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}.") from error
        self.stdout.write(f"Wrote {rows:,} rows to {path}.")
