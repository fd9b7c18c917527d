from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from crowdplatform import admins
from marketplace.errors import Refused
from marketplace.models import User


class Command(BaseCommand):
    help = "Add or remove an admin, or make a link that resets someone's password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("invite", help="print a link that makes one person an admin")
        actions.add_parser("promote", help="make an existing account an admin").add_argument("username")
        actions.add_parser("remove", help="take an admin's rights and campaigns away").add_argument("username")
        actions.add_parser("reset-password", help="print a link that sets a new password").add_argument("username")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        site = settings.PUBLIC_URL or "http://127.0.0.1:8000"
        if action == "invite":
            self.stdout.write(site + admins.new_admin_link())
            return
        user = User.objects.filter(username__iexact=options["username"]).first()
        if user is None:
            raise CommandError(f"No account has the username {options['username']}.")
        if action == "promote":
            admins.make_admin(user)
            self.stdout.write(f"{user} is now an admin.")
        elif action == "remove":
            try:
                admins.remove_admin(user)
            except Refused as refusal:
                raise CommandError(str(refusal)) from None
            self.stdout.write(f"{user} is no longer an admin.")
        else:
            self.stdout.write(site + admins.password_reset_link(user))
