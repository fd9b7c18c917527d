import gc
from argparse import ArgumentParser, Namespace
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from marketplace.errors import Refused
from workflow.management import campaign_files, campaign_life


class Command(BaseCommand):
    help = "Create and run campaigns, and import and export their files."
    # They load every page of the site, which none of this needs.
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
        life, files = campaign_life, campaign_files
        for name, run, add_options in [
            ("create", life.create, life.create_options),
            ("import", files.import_file, files.import_options),
            ("export", files.export, files.export_options),
            ("list", life.list_all, None),
            ("status", life.status, life.status_options),
            ("set", life.change, life.setting_options),
            ("invite", life.invite, life.invite_options),
            ("launch", life.launch, life.launch_options),
            ("pause", life.pause, None),
            ("budget", life.set_budget, life.budget_options),
        ]:
            action = actions.add_parser(name, help=run.__doc__, description=run.__doc__)
            action.set_defaults(run=run)
            if name != "list":
                action.add_argument("name", metavar="NAME", help="the campaign's name")
            if add_options:
                add_options(action)

    def handle(self, *args: Any, **options: Any) -> str | None:
        # Rows make no cycles, yet the collector would walk through every batch of them, and through all of Django.
        gc.freeze()
        gc.set_threshold(50_000)
        try:
            said: str | None = options["run"](Namespace(**options))
        except Refused as refusal:
            raise CommandError(str(refusal)) from None
        return said
