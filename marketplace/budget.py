"""Reserving, paying and counting a campaign's money."""

from collections import defaultdict
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from typing import ParamSpec, TypeVar

from django.db.models import F, OuterRef, Q, Subquery, Sum
from django.db.models.functions import Coalesce

from marketplace import clock, compiled
from marketplace.models import Budget, Campaign, Lease, LeaseKind, LeaseState, LedgerEntry, PaymentKind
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
    # What must be left beforehand.
    needs: int = 0


class _ShortError(Exception):
    pass


# By campaign, while `written_last` is putting them off.
_put_off: ContextVar[dict[int, _Change] | None] = ContextVar("budget_changes", default=None)


def written_last(work: Callable[P, R]) -> Callable[P, R]:
    """Like `transactional`, with the changes to the budget as the last statement.

    All of a campaign's workers queue for that one row, from its first change until the commit. So `work` runs as if
    there were money enough. If there turns out not to be, it is undone, and runs again with each change made at once.
    """

    @transactional
    def hopefully(*args: P.args, **kwargs: P.kwargs) -> R:
        changes: dict[int, _Change] = defaultdict(_Change)
        token = _put_off.set(changes)
        try:
            outcome = work(*args, **kwargs)
        finally:
            _put_off.reset(token)
        if not all(_apply(pk, change.committed, change.under_way, change.needs) for pk, change in changes.items()):
            raise _ShortError
        return outcome

    @wraps(work)
    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return hopefully(*args, **kwargs)
        except _ShortError:
            return transactional(work)(*args, **kwargs)

    return run


def _change(campaign_id: int, *, committed: int = 0, under_way: int = 0, needs: int = 0) -> bool:
    if (changes := _put_off.get()) is None:
        return bool(_apply(campaign_id, committed, under_way, needs))
    so_far = changes[campaign_id]
    so_far.needs = max(so_far.needs, so_far.committed + needs)
    so_far.committed += committed
    so_far.under_way += under_way
    return True


@compiled.update
def _apply(campaign_id: int, committed: int, under_way: int, needs: int) -> compiled.Update:
    """Test and change are one statement, so the last cent goes once."""
    enough = Budget.objects.filter(pk=campaign_id, committed__lte=F("total") - needs)
    return enough, {"committed": F("committed") + committed, "under_way": F("under_way") + under_way}


def read(campaign_id: int) -> Budget:
    """With this transaction's changes, written or not."""
    budget = compiled.get(Budget, campaign_id)
    if change := (_put_off.get() or {}).get(campaign_id):
        budget.committed += change.committed
        budget.under_way += change.under_way
    return budget


def reserve(campaign_id: int, amount: int, keep: int = 0) -> bool:
    """Take `amount` if that leaves `keep`."""
    return _change(campaign_id, committed=amount, needs=amount + keep)


def release(campaign_id: int, amount: int) -> None:
    if amount:
        _change(campaign_id, committed=-amount)


def count_under_way(campaign_id: int, more: int) -> None:
    if more:
        _change(campaign_id, under_way=more)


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
