from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from marketplace import clock
from marketplace.models.campaigns import Campaign, User
from marketplace.models.people import Member


class PayoutMethod(models.TextChoices):
    PAYPAL = "paypal", _("PayPal")
    BANK = "bank", _("Bank transfer")
    MOBILE = "mobile", _("Mobile money")
    PROLIFIC = "prolific", _("Prolific")


class Payee(models.Model):
    method = models.CharField(max_length=10, choices=PayoutMethod)
    # An e-mail address, account number, phone number or Prolific id. PayPal takes 127 characters.
    account = models.CharField(max_length=127, blank=True)
    holder = models.CharField(max_length=140, blank=True)
    # The bank, the mobile network, or the study's id on Prolific.
    provider = models.CharField(max_length=140, blank=True)

    class Meta:
        abstract = True


class PayoutDetails(Payee):
    """Where a worker wants their pay from every campaign."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="payout_details")
    changed_at = models.DateTimeField(default=clock.now)


class Channel(models.TextChoices):
    """The kinds of file that a batch is paid with."""

    PAYPAL = "paypal", "PayPal"
    BANK = "bank", "Banks and mobile money"
    PROLIFIC = "prolific", "Prolific bonuses"


class BatchStatus(models.TextChoices):
    OPEN = "open"
    PAID = "paid"
    CANCELLED = "cancelled"


class Batch(models.Model):
    """Payouts that are sent together. Whatever its files show is copied here, so they never change."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="batches", db_index=False)
    number = models.PositiveIntegerField()
    channel = models.CharField(max_length=10, choices=Channel)
    status = models.CharField(max_length=10, choices=BatchStatus, default=BatchStatus.OPEN)
    currency = models.CharField(max_length=3)
    decimals = models.PositiveSmallIntegerField()
    note = models.CharField(max_length=200)
    created_at = models.DateTimeField(default=clock.now)
    closed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="batch_number_once", fields=["campaign", "number"]),
            models.UniqueConstraint(name="one_open_batch", fields=["campaign", "channel"], condition=Q(status="open")),
            models.CheckConstraint(
                name="only_open_batches_lack_an_end",
                condition=Q(status="open", closed_at__isnull=True) | (~Q(status="open") & Q(closed_at__isnull=False)),
            ),
        ]


class Payout(Payee):
    """One worker's row in a batch. Erasing their account empties the payee and nothing else."""

    batch = models.ForeignKey(Batch, models.PROTECT, related_name="payouts", db_index=False)
    member = models.ForeignKey(Member, models.PROTECT, related_name="payouts")
    amount = models.BigIntegerField()
    # The fraction of the smallest unit that stayed owed.
    carried = models.BigIntegerField()
    # Which of the batch's files it is in, from 1.
    part = models.PositiveIntegerField()
    # It holds the worker's ledger entries with `after_entry` < id <= `last_entry`, and so goes on where their last
    # payout ended. Cancelling the batch sets both to 0.
    after_entry = models.BigIntegerField()
    last_entry = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="paid_once_a_batch", fields=["batch", "member"]),
            models.CheckConstraint(name="payout_above_zero", condition=Q(amount__gt=0, carried__gte=0)),
            models.UniqueConstraint(
                name="earnings_batched_once",
                fields=["member", "after_entry"],
                condition=Q(last_entry__gt=F("after_entry")),
            ),
        ]


class Waiver(models.Model):
    """What a worker gave up in order to erase their account."""

    member = models.OneToOneField(Member, models.PROTECT, primary_key=True, related_name="waiver")
    amount = models.BigIntegerField()
    created_at = models.DateTimeField(default=clock.now)

    class Meta:
        constraints = [models.CheckConstraint(name="waiver_above_zero", condition=Q(amount__gt=0))]
