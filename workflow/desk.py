from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from marketplace import compiled
from marketplace.errors import Refused
from marketplace.models import Campaign, Member, Standing, User
from marketplace.standing import sharing_gold
from workflow import ratings

LONG_TEXTS = ("member__agreed_terms", "member__campaign__instructions", "member__campaign__consent_text")


@dataclass(frozen=True)
class Desk:
    """One worker, locked for the length of a transaction, with their standings."""

    member: Member
    standings: dict[str, Standing]

    @classmethod
    def of_user(cls, user: User, campaign_id: int) -> "Desk":
        standings = _of_user(user.pk, campaign_id) if 0 < campaign_id < 2**63 else []
        if not standings:
            raise Refused("not_found", _("You have not joined this campaign."))
        return cls._of(standings)

    @classmethod
    def of_member(cls, member_id: int) -> "Desk":
        return cls._of(_of_member(member_id))

    @classmethod
    def _of(cls, standings: list[Standing]) -> "Desk":
        member = standings[0].member
        for standing in standings[1:]:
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


def _locked_standings() -> QuerySet[Standing]:
    """With all that an answer needs to know of the worker and the campaign."""
    standings = Standing.objects.select_related("member__campaign__budget", "member__campaign__lesson", "rating")
    standings = standings.defer(*LONG_TEXTS)
    # After waiting for the member, PostgreSQL reads again only the rows that it locks.
    return standings.annotate(top_rating=ratings.TOP_IN_ROLE).select_for_update(of=["member", "self"], no_key=True)


@compiled.select
def _of_user(user_id: int, campaign_id: int) -> QuerySet[Standing]:
    return _locked_standings().filter(member__user=user_id, member__campaign=campaign_id)


@compiled.select
def _of_member(member_id: int) -> QuerySet[Standing]:
    return _locked_standings().filter(member=member_id)
