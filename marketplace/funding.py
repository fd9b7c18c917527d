"""An admin's changes to a campaign's money."""

from marketplace import budget, events, leases
from marketplace.amounts import MAX_AMOUNT, format_money
from marketplace.errors import Refused
from marketplace.models import Action, Budget, Campaign, LedgerEntry, Member, PaymentKind, User
from marketplace.people import lock
from marketplace.transactions import transactional
from marketplace.typed import MAX_REASON, storable


@transactional
def set_budget(campaign: Campaign, total: int, actor: User | None = None) -> None:
    leases.release_expired(campaign)
    current = Budget.objects.select_for_update().get(pk=campaign.pk)
    if total > MAX_AMOUNT:
        raise Refused("budget_too_high", f"The budget cannot pass {format_money(MAX_AMOUNT, campaign.currency)}.")
    if total < current.committed:
        committed = format_money(current.committed, campaign.currency)
        raise Refused("budget_too_low", f"The budget cannot go below the {committed} that is spent or reserved.")
    if total != current.total:
        Budget.objects.filter(pk=campaign.pk).update(total=total)
        events.log(campaign, Action.BUDGET_CHANGED, actor, before=current.total, after=total)


@transactional
def pay_bonus(member: Member, amount: int, reason: str, key: str, actor: User | None = None) -> LedgerEntry:
    """Pay out of the budget. A second call with the same `key`, as from a double click, pays nothing."""
    member = lock(pk=member.pk)
    key = f"bonus:{member.pk}:{key}"
    if paid := LedgerEntry.objects.filter(key=key).first():
        return paid
    if not member.user_id:
        raise Refused("no_account", "This worker has no account here, so a bonus could never be paid out.")
    reason = storable(reason, MAX_REASON)
    if not 0 < amount <= MAX_AMOUNT or not reason.strip():
        raise Refused("bad_bonus", "A bonus needs an amount above zero and a reason.")
    leases.release_expired(member.campaign)
    if not budget.reserve(member.campaign, amount):
        raise Refused("budget", "The budget has too little left for this bonus.")
    events.log(member.campaign, Action.BONUS_PAID, actor, member=member, amount=amount, note=reason)
    return LedgerEntry.objects.create(
        campaign=member.campaign, member=member, key=key, kind=PaymentKind.BONUS, amount=amount, note=reason
    )
