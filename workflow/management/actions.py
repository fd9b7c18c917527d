"""What the `campaign`, `payouts` and `prolific` commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from marketplace.amounts import to_millionths
from marketplace.errors import Refused
from marketplace.models import Campaign
from marketplace.text import is_storable, normalise

AddAction = Callable[[str, str], ArgumentParser]


def find(name: str) -> Campaign:
    if is_storable(name) and (campaign := Campaign.objects.filter(name=normalise(name)).first()):
        return campaign
    raise Refused("not_found", f"There is no campaign called {name!r}. `crowdplatform campaign list` shows them all.")


def amount(text: str) -> int:
    try:
        return to_millionths(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


def address(path: str) -> str:
    return (settings.PUBLIC_URL or "http://127.0.0.1:8000") + path


class CampaignActions(BaseCommand):
    """A command of the form `ACTION CAMPAIGN ...`, where each action is a method called `run_ACTION`."""

    # They load every page of the site, which none of this needs.
    requires_system_checks = []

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
        except (Refused, UnicodeError, OSError) as error:
            raise CommandError(str(error)) from None
