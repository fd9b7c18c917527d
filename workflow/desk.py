from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from marketplace import compiled
from marketplace.errors import Refused
from marketplace.models import Campaign, Member, Standing, User
from marketplace.standing import sharing_gold


@dataclass(frozen=True)
class Desk:
    """One worker, locked for the length of a transaction, with their standings."""

    member: Member
    standings: dict[str, Standing]

    @classmethod
    def of_user(cls, user: User, campaign_id: int) -> "Desk":
        member = compiled.first(_lock_member(user.pk, campaign_id)) if 0 < campaign_id < 2**63 else None
        if not member:
            raise Refused("not_found", _("You have not joined this campaign."))
        return cls._of(member)

    @classmethod
    def of_member(cls, member_id: int) -> "Desk":
        return cls._of(compiled.get(Member, member_id, lock=True))

    @classmethod
    def _of(cls, member: Member) -> "Desk":
        member.campaign = compiled.get(Campaign, member.campaign_id)
        standings = _standings(member.pk)
        for standing in standings:
            standing.member = member
        return cls(member, {standing.role: standing for standing in standings})

    @property
    def campaign(self) -> Campaign:
        return self.member.campaign

    def standing(self, role: str) -> Standing:
        if role not in self.standings:
            raise Refused("not_found", _("You were not invited to this kind of work."))
        return self.standings[role]

    def sharing_gold(self, role: str) -> list[Standing]:
        return sharing_gold(self.standings.values(), role)


@compiled.select
def _lock_member(user_id: int, campaign_id: int) -> QuerySet[Member]:
    return Member.objects.filter(user=user_id, campaign=campaign_id).select_for_update(no_key=True)


@compiled.select
def _standings(member_id: int) -> QuerySet[Standing]:
    return Standing.objects.filter(member=member_id)
