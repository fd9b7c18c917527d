from argparse import Namespace
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from lab.replay import translations, votes
from lab.replay.files import ReplayError

KINDS = {
    "translations": (translations, "buy recorded translations, and keep the best of each item"),
    "votes": (votes, "buy recorded yes-or-no votes, and settle each item"),
}


class Command(BaseCommand):
    help = "Run a buying policy on recorded crowd work."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        kinds = parser.add_subparsers(dest="kind", required=True)
        for name, (module, summary) in KINDS.items():
            kind = kinds.add_parser(name, help=summary, description=module.__doc__)
            kind.add_argument("--answers", type=Path, required=True, help="CSV: every answer on offer")
            kind.add_argument("--known", type=Path, required=True, help="CSV: the items whose truth is known")
            kind.add_argument("--out", type=Path, required=True, help="CSV to write: item, result, bought")
            kind.add_argument("--workers", type=Path, help="CSV: the workers' language survey, for translations")
            module.add_arguments(kind)

    def handle(self, **options: Any) -> str | None:
        inputs = {options[name].resolve() for name in ("answers", "known", "workers") if options[name]}
        if options["out"].resolve() in inputs:
            raise CommandError(f"--out would overwrite the input {options['out']}. Name another file.")
        module, _summary = KINDS[options["kind"]]
        try:
            return module.run(Namespace(**options))
        except ReplayError as error:
            raise CommandError(str(error)) from None
