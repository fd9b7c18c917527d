from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any

from django.core.management import BaseCommand, CommandError

from marketplace.errors import Refused
from workflow.management.campaign_life import find

AddAction = Callable[[str, str], ArgumentParser]


class CampaignActions(BaseCommand):
    """A command of the form `ACTION CAMPAIGN ...`, where each action is a method called `run_ACTION`."""

    def add_actions(self, add: AddAction) -> None:
        raise NotImplementedError

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

        def add(name: str, summary: str) -> ArgumentParser:
            action = actions.add_parser(name, help=summary)
            action.add_argument("name", metavar="CAMPAIGN")
            return action

        self.add_actions(add)

    def handle(self, *args: Any, action: str, name: str, **options: Any) -> None:
        try:
            self.campaign = find(name)
            getattr(self, f"run_{action}")(**options)
        except (Refused, ValueError, OSError) as error:
            raise CommandError(str(error)) from None
