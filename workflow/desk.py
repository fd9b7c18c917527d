from dataclasses import dataclass

from django.utils.translation import gettext as _

from marketplace import people
from marketplace.errors import Refused
from marketplace.models import Campaign, Member, Standing
from marketplace.standing import sharing_gold


@dataclass(frozen=True)
class Desk:
    """One worker, locked for the length of a transaction, with their standings."""

    member: Member
    standings: dict[str, Standing]

    @classmethod
    def lock(cls, **lookup: int) -> "Desk":
        try:
            member = people.lock(**lookup)
        except Member.DoesNotExist:
            raise Refused("not_found", _("You have not joined this campaign.")) from None
        return cls(member, {standing.role: standing for standing in member.standings.all()})

    @property
    def campaign(self) -> Campaign:
        return self.member.campaign

    def standing(self, role: str) -> Standing:
        if role not in self.standings:
            raise Refused("not_found", _("You were not invited to this kind of work."))
        return self.standings[role]

    def sharing_gold(self, role: str) -> list[Standing]:
        return sharing_gold(self.standings.values(), role)
