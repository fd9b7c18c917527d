from typing import Any

from django.core.management.base import BaseCommand, CommandError

from workflow.audit import faults


class Command(BaseCommand):
    help = "Check budgets, answers, pay and leases, and list the rows at fault."

    def handle(self, *args: Any, **options: Any) -> None:
        if found := faults():
            raise CommandError("\n".join(["The audit failed.", *map(str, found)]))
        self.stdout.write("The audit passed.")
