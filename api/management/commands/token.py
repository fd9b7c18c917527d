from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from marketplace import tokens
from marketplace.errors import Refused
from marketplace.models import User


class Command(BaseCommand):
    help = "Make, list or revoke someone's API tokens."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="print a new token, which is never shown again")
        show = actions.add_parser("list", help="list an account's tokens")
        revoke = actions.add_parser("revoke", help="stop a token from working")
        for action in (create, show, revoke):
            action.add_argument("username")
        create.add_argument("--name", default="Command line", help="what the token is for")
        revoke.add_argument("id", type=int, help="as `token list` shows it")

    def handle(self, *args: Any, action: str, username: str, **options: Any) -> None:
        if not (user := User.objects.filter(username__iexact=username).first()):
            raise CommandError(f"No account has the username {username}.")
        try:
            if action == "create":
                self.stdout.write(tokens.create(user, options["name"])[1])
            elif action == "revoke":
                tokens.revoke(user, options["id"])
            else:
                for token in user.tokens.order_by("pk"):
                    self.stdout.write(f"{token.pk}\t…{token.ending}\t{token.last_used_on or 'unused'}\t{token.name}")
        except Refused as refusal:
            raise CommandError(str(refusal)) from None
