"""The older part of the ledger, summed for the reports. Payouts and the budget never rely on these."""

from django.db import models

from marketplace.models import Campaign, Member


class Tally(models.Model):
    """A worker's payments for one kind of lease in one role, up to `last_entry`. Bonuses have neither."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="tallies", db_index=False)
    role = models.CharField(max_length=10, blank=True)
    kind = models.CharField(max_length=10, blank=True)
    count = models.BigIntegerField()
    gold = models.BigIntegerField()
    paid = models.BigIntegerField()
    seconds = models.FloatField()
    last_entry = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(name="tally_once", fields=["member", "role", "kind"])]


class Subtotal(models.Model):
    """A campaign's payments in one minute, or in part of it, with the id and time of the last."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="subtotals")
    last_entry = models.BigIntegerField(unique=True)
    created_at = models.DateTimeField()
    amount = models.BigIntegerField()
