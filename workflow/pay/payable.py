"""Who can be paid now, through which channel, and how much."""

from collections.abc import Mapping
from dataclasses import dataclass

from babel.numbers import get_currency_precision

from formats.payouts import LAYOUTS
from marketplace import dues
from marketplace.amounts import MILLION
from marketplace.dues import Dues
from marketplace.models import Campaign, Channel, Member, Outcome, Participation, PayoutDetails, PayoutMethod

CHANNEL_FOR_METHOD: dict[str, Channel] = {
    PayoutMethod.PAYPAL: Channel.PAYPAL,
    PayoutMethod.BANK: Channel.BANK,
    PayoutMethod.MOBILE: Channel.BANK,
    PayoutMethod.PROLIFIC: Channel.PROLIFIC,
}


@dataclass(frozen=True)
class Payee:
    method: str
    account: str
    holder: str
    provider: str


@dataclass(frozen=True)
class Creditor:
    member: Member
    dues: Dues
    payee: Payee | None
    # Their study's reward is not known yet, so a bonus now could pay for the same work twice.
    in_study: bool

    @property
    def channel(self) -> Channel | None:
        return CHANNEL_FOR_METHOD[self.payee.method] if self.payee else None

    @property
    def hindrance(self) -> str:
        """Why no batch can take them now, as the name of a figure in `Summary`."""
        # One open batch at a time, so that a fraction is only ever carried from a batch that was paid.
        if self.dues.in_open_batches:
            return "behind_open_batches"
        if self.in_study:
            return "in_studies"
        return "" if self.payee else "without_details"

    @property
    def payable(self) -> int:
        """What they are owed, rounded down to the smallest unit that their channel pays."""
        if not self.channel or self.hindrance:
            return 0
        unit = MILLION // 10 ** decimals(self.channel, self.member.campaign.currency)
        return self.dues.owed // unit * unit


def decimals(channel: str, currency: str) -> int:
    return LAYOUTS[channel].decimals.get(currency, get_currency_precision(currency))


def creditors(campaign: Campaign, earned: Mapping[int, int] | None = None) -> list[Creditor]:
    """Everyone who has earned anything, in order of joining."""
    all_dues = dues.of_members(campaign.members.all(), earned)
    details = PayoutDetails.objects.filter(user__memberships__campaign=campaign)
    by_user = {one.pk: Payee(one.method, one.account, one.holder, one.provider) for one in details}
    participations = Participation.objects.filter(study__campaign=campaign).exclude(prolific_pid="")
    latest = {one.member_id: one for one in participations.order_by("pk")}
    found = []
    for member in campaign.members.select_related("user").order_by("pk"):
        if not all_dues.get(member.pk, Dues()).earned:
            continue
        if last := latest.get(member.pk):
            payee = Payee(PayoutMethod.PROLIFIC, last.prolific_pid, "", last.prolific_study)
            found.append(Creditor(member, all_dues[member.pk], payee, last.outcome == Outcome.WORKING))
        else:
            found.append(Creditor(member, all_dues[member.pk], by_user.get(member.user_id or 0), False))
    return found


@dataclass(frozen=True)
class Ready:
    """What a batch made now would hold."""

    channel: Channel
    workers: int
    amount: int


@dataclass(frozen=True)
class Summary:
    dues: Dues
    ready: list[Ready]
    # The parts of what is owed that no batch can take yet.
    without_details: int
    in_studies: int
    behind_open_batches: int
    fractions: int


def summary(everyone: list[Creditor]) -> Summary:
    ready = []
    for channel in Channel:
        amounts = [one.payable for one in everyone if one.channel == channel and one.payable]
        ready.append(Ready(channel, len(amounts), sum(amounts)))
    waiting = {"without_details": 0, "in_studies": 0, "behind_open_batches": 0, "fractions": 0}
    for one in everyone:
        waiting[one.hindrance or "fractions"] += one.dues.owed - one.payable
    return Summary(dues.total([one.dues for one in everyone]), ready, **waiting)
