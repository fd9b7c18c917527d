from django.db import models
from django.db.models import F, Q

from marketplace import clock
from marketplace.models.campaigns import Campaign
from marketplace.models.people import Member
from marketplace.models.tasks import Lease

WITHIN_BUDGET = "within_budget"


class Budget(models.Model):
    """A campaign's money, in millionths of its currency."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="budget")
    total = models.BigIntegerField()
    # Spent plus reserved. An answer moves money from one to the other, so it need not lock this row.
    committed = models.BigIntegerField(default=0)
    # Segments started and not settled, which have first call on what is left.
    under_way = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.CheckConstraint(name=WITHIN_BUDGET, condition=Q(committed__gte=0, committed__lte=F("total")))
        ]

    @property
    def left(self) -> int:
        return self.total - self.committed


class PaymentKind(models.TextChoices):
    ANSWER = "answer"
    QUIZ = "quiz"
    BONUS = "bonus"


class LedgerEntry(models.Model):
    """One earning. Triggers refuse to change or delete it."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="ledger", db_index=False)
    member = models.ForeignKey(Member, models.PROTECT, related_name="earnings", db_index=False)
    key = models.CharField(max_length=100, unique=True)
    kind = models.CharField(max_length=10, choices=PaymentKind)
    amount = models.BigIntegerField()
    lease = models.OneToOneField(Lease, models.PROTECT, null=True, blank=True, related_name="payment")
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(default=clock.now)

    class Meta:
        constraints = [models.CheckConstraint(name="pay_is_never_taken_back", condition=Q(amount__gte=0))]
        indexes = [
            models.Index(name="ledger_by_campaign", fields=["campaign", "id"]),
            models.Index(name="ledger_by_member", fields=["member", "id"]),
        ]
