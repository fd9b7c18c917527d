"""Reserving, paying and counting a campaign's money."""

from dataclasses import dataclass

from django.db.models import F, OuterRef, Q, Subquery, Sum
from django.db.models.functions import Coalesce

from marketplace import clock, compiled
from marketplace.models import Budget, Campaign, Lease, LeaseKind, LeaseState, LedgerEntry, PaymentKind


@dataclass(frozen=True)
class Balance:
    total: int
    spent: int
    reserved: int

    @property
    def left(self) -> int:
        return self.total - self.spent - self.reserved


def reserve(campaign_id: int, amount: int, keep: int = 0) -> bool:
    """Take `amount` if that leaves `keep`. Test and change are one statement, so the last cent goes once."""
    return bool(_reserve(campaign_id, amount, amount + keep))


@compiled.update
def _reserve(campaign_id: int, amount: int, needed: int) -> compiled.Update:
    enough = Budget.objects.filter(pk=campaign_id, committed__lte=F("total") - needed)
    return enough, {"committed": F("committed") + amount}


def release(campaign_id: int, amount: int) -> None:
    if amount:
        Budget.objects.filter(pk=campaign_id).update(committed=F("committed") - amount)


def pay(lease: Lease) -> None:
    """Turn the lease's reservation into an earning."""
    earning = LedgerEntry(
        campaign_id=lease.campaign_id,
        member_id=lease.member_id,
        key=f"lease:{lease.pk}",
        kind=PaymentKind.QUIZ if lease.kind == LeaseKind.QUIZ else PaymentKind.ANSWER,
        amount=lease.price,
        lease_id=lease.pk,
    )
    compiled.insert(earning)


def balance(campaign: Campaign) -> Balance:
    """Read in one statement, so that the three figures belong to one moment."""
    held = Lease.objects.filter(campaign=OuterRef("pk"), state=LeaseState.HELD).values("campaign")

    def price_of(condition: Q) -> Coalesce:
        return Coalesce(Subquery(held.filter(condition).annotate(sum=Sum("price")).values("sum")), 0)

    total, committed, all_held, unexpired = Budget.objects.values_list(
        "total", "committed", price_of(Q()), price_of(Q(expires_at__gt=clock.now()))
    ).get(pk=campaign.pk)
    return Balance(total=total, spent=committed - int(all_held), reserved=int(unexpired))
