import sys
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.core.management import CommandError

from marketplace import funding
from marketplace.amounts import format_money
from marketplace.models import Channel
from workflow.management.actions import AddAction, CampaignActions, amount
from workflow.pay import batches, payable


class Command(CampaignActions):
    help = "See what a campaign's workers are owed, and pay them in batches."

    def add_actions(self, add: AddAction) -> None:
        add("owed", "list the workers and what each is owed")
        add("list", "list the batches")
        make = add("make", "freeze what is owed in a new batch")
        make.add_argument("channel", choices=Channel.values)
        make.add_argument("--minimum", type=amount, default=0, help="leave out workers who are owed less")
        file = add("file", "write a batch's payment file")
        for action in (file, add("paid", "mark a batch paid"), add("cancel", "cancel a batch")):
            action.add_argument("number", type=int, help="the batch")
        file.add_argument("--part", type=int, help="which file, where a batch has several")
        file.add_argument("--decimal-comma", action="store_true", help="write 5,45 for 5.45")
        file.add_argument("--out", type=Path, help="instead of standard output")
        bonus = add("bonus", "give a worker a bonus out of the budget")
        bonus.add_argument("pseudonym")
        bonus.add_argument("amount", type=amount)
        bonus.add_argument("reason")

    def money(self, amount: int) -> str:
        return format_money(amount, self.campaign.currency)

    def batch(self, number: int) -> Any:
        if not (batch := batches.with_totals(self.campaign).filter(number=number).first()):
            raise CommandError(f"{self.campaign} has no batch {number}.")
        return batch

    def describe(self, batch: Any) -> None:
        figures = f"{self.money(batch.amount)}, workers: {batch.workers}, files: {batch.parts}"
        self.stdout.write(f"Batch {batch.number} ({batch.channel}) is {batch.status}: {figures}")

    def run_owed(self, **options: Any) -> None:
        self.stdout.write("worker\tchannel\tearned\towed\tpayable")
        for one in payable.creditors(self.campaign):
            amounts = map(self.money, (one.dues.earned, one.dues.owed, one.payable))
            self.stdout.write("\t".join([one.member.pseudonym, one.channel or "none", *amounts]))

    def run_list(self, **options: Any) -> None:
        for batch in batches.with_totals(self.campaign).order_by("number"):
            self.describe(batch)

    def run_make(self, channel: str, minimum: int, **options: Any) -> None:
        self.describe(self.batch(batches.make(self.campaign, channel, minimum=minimum).number))

    def run_file(self, number: int, part: int | None, decimal_comma: bool, out: Path | None, **options: Any) -> None:
        batch = self.batch(number)
        write = out.write_bytes if out else sys.stdout.buffer.write
        write(b"".join(batches.file(batch, part, decimal_comma=decimal_comma).chunks))

    def run_paid(self, number: int, **options: Any) -> None:
        batches.mark_paid(batch := self.batch(number))
        self.describe(batch)

    def run_cancel(self, number: int, **options: Any) -> None:
        batches.cancel(batch := self.batch(number))
        self.describe(batch)

    def run_bonus(self, pseudonym: str, amount: int, reason: str, **options: Any) -> None:
        if not (member := self.campaign.members.filter(pseudonym=pseudonym).first()):
            raise CommandError(f"{self.campaign} has no worker {pseudonym}.")
        entry = funding.pay_bonus(member, amount, reason, uuid4().hex)
        self.stdout.write(f"{pseudonym} has earned a bonus of {self.money(entry.amount)}.")
