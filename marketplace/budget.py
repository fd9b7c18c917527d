"""Reserving, paying and counting a campaign's money."""

from collections import defaultdict
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from typing import ParamSpec, TypeVar

from django.db import IntegrityError
from django.db.models import F, Sum

from marketplace import clock, compiled
from marketplace.models import Budget, Campaign, Lease, LeaseKind, LeaseState, LedgerEntry, PaymentKind
from marketplace.models.money import WITHIN_BUDGET
from marketplace.totals import per
from marketplace.transactions import transactional

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Balance:
    total: int
    spent: int
    reserved: int

    @property
    def left(self) -> int:
        return self.total - self.spent - self.reserved


@dataclass
class _Change:
    committed: int = 0
    under_way: int = 0


# By campaign, while `written_last` is putting them off.
_put_off: ContextVar[dict[int, _Change] | None] = ContextVar("budget_changes", default=None)


def written_last(work: Callable[P, R]) -> Callable[P, R]:
    """Like `transactional`, with the changes to the budget as the last statement, sent along with the commit.

    All of a campaign's workers queue for that one row, from its first change until the commit. So `work` goes by the
    `campaign.budget` that it read as it began. If others have taken the money since, the database refuses the change.
    Then `work` is undone, and runs again with each change made at once.
    """

    @transactional
    def hopefully(*args: P.args, **kwargs: P.kwargs) -> R:
        changes: dict[int, _Change] = defaultdict(_Change)
        token = _put_off.set(changes)
        try:
            outcome = work(*args, **kwargs)
        finally:
            _put_off.reset(token)
        for campaign_id, change in changes.items():
            _change(campaign_id, change.committed, change.under_way)
        return outcome

    @wraps(work)
    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return hopefully(*args, **kwargs)
        except IntegrityError as error:
            if WITHIN_BUDGET not in str(error):
                raise
        return transactional(work)(*args, **kwargs)

    return run


def _change(campaign_id: int, committed: int = 0, under_way: int = 0) -> None:
    if (changes := _put_off.get()) is not None:
        changes[campaign_id].committed += committed
        changes[campaign_id].under_way += under_way
    elif committed or under_way:
        _add(campaign_id, committed, under_way)


@compiled.write
def _add(campaign_id: int, committed: int, under_way: int) -> compiled.Update:
    values = {"committed": F("committed") + committed, "under_way": F("under_way") + under_way}
    return Budget.objects.filter(pk=campaign_id), values


def read(campaign_id: int) -> Budget:
    """With this transaction's changes, written or not."""
    budget = compiled.get(Budget, campaign_id)
    if change := (_put_off.get() or {}).get(campaign_id):
        budget.committed += change.committed
        budget.under_way += change.under_way
    return budget


def reserve(campaign: Campaign, amount: int, keep: int = 0) -> bool:
    """Take `amount` if that leaves `keep`."""
    if (changes := _put_off.get()) is None:
        # Test and change are one statement, so the last cent goes once.
        enough = Budget.objects.filter(pk=campaign.pk, committed__lte=F("total") - (amount + keep))
        return bool(enough.update(committed=F("committed") + amount))
    if is_enough := campaign.budget.left - changes[campaign.pk].committed >= amount + keep:
        _change(campaign.pk, committed=amount)
    return is_enough


def release(campaign_id: int, amount: int) -> None:
    _change(campaign_id, committed=-amount)


def count_under_way(campaign_id: int, more: int) -> None:
    _change(campaign_id, under_way=more)


def pay(lease: Lease) -> None:
    """Turn the lease's reservation into an earning."""
    compiled.add(
        LedgerEntry,
        campaign_id=lease.campaign_id,
        member_id=lease.member_id,
        key=f"lease:{lease.pk}",
        kind=PaymentKind.QUIZ if lease.kind == LeaseKind.QUIZ else PaymentKind.ANSWER,
        amount=lease.price,
        lease_id=lease.pk,
    )


def balance(campaign: Campaign) -> Balance:
    """Read in one statement, so that the three figures belong to one moment."""
    held = Lease.objects.filter(state=LeaseState.HELD)
    prices = (per("campaign", leases, Sum("price")) for leases in (held, held.filter(expires_at__gt=clock.now())))
    total, committed, all_held, unexpired = Budget.objects.values_list("total", "committed", *prices).get(
        pk=campaign.pk
    )
    return Balance(total=total, spent=committed - int(all_held), reserved=int(unexpired))
