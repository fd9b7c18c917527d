"""Joining a campaign, and a worker's own record in it. Every queryset here starts from the caller's membership."""

from typing import Any

from django.db.models import F, Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from api.fields import Money, Row, Shape, Text
from api.paging import Query
from api.routing import Call, Routes
from api.views.work import MissSerializer
from marketplace import people
from marketplace.models import Campaign, GoldAnswer, Invitation, LedgerEntry, Member, Standing, StandingStatus
from translation.models import Translation, TranslationStatus
from validation.models import Vote
from workflow.campaigns import COUNTRIES
from workflow.pay import leaving, studies

routes = Routes("memberships", "")
MINE = "me/campaigns/<id:campaign>/"


class TermsSerializer(Row):
    translation_price, vote_price, ballot_price = Money(), Money(), Money()

    class Meta:
        model = Campaign
        fields = [
            *("id", "name", "status", "source_language", "source_name", "source_rtl"),
            *("target_language", "target_name", "target_rtl", "instructions", "consent_text", "licence"),
            *("machine_translation", "currency", "translation_price", "vote_price", "ballot_price"),
            *("quiz_size", "tolerated_miss_percent", "full_ordering"),
        ]


class OfferSerializer(Shape):
    campaign = TermsSerializer()
    roles = serializers.ListField(child=Text())
    team = serializers.BooleanField(help_text="You join the admin's team, which sits no quiz.")
    is_full = serializers.BooleanField(help_text="All its places are taken, so nobody new can join by it.")


class SurveySerializer(Shape):
    consent = serializers.BooleanField(help_text="You agree to the terms on the invitation's page.")
    native_source = serializers.BooleanField()
    native_target = serializers.BooleanField()
    years_source = serializers.IntegerField(min_value=0, max_value=120)
    years_target = serializers.IntegerField(min_value=0, max_value=120)
    country = serializers.ChoiceField(sorted(COUNTRIES))

    def validate_consent(self, consent: bool) -> bool:
        if not consent:
            raise serializers.ValidationError("You can join only if you agree to the terms.")
        return consent


class StandingSerializer(Row):
    class Meta:
        model = Standing
        fields = ["role", "status", "suspension", "filtered", "gold_right", "gold_answered"]


class MembershipSerializer(Row):
    campaign = TermsSerializer()
    standings = StandingSerializer(many=True)

    class Meta:
        model = Member
        fields = ["id", "campaign", "pseudonym", "team", "joined_at", "agreed_terms", "standings"]


class OwnTranslationSerializer(Row):
    source = Text(source="segment.source")  # type: ignore[assignment]
    votes_for = serializers.SerializerMethodField()
    reasons_against = serializers.SerializerMethodField(help_text="One for each vote against, often empty.")

    class Meta:
        model = Translation
        fields = ["id", "source", "text", "status", "failed_checks", "votes_for", "reasons_against", "created_at"]

    def get_votes_for(self, translation: Translation) -> int:
        return sum(vote.is_yes for vote in translation.votes.all())

    def get_reasons_against(self, translation: Translation) -> list[str]:
        return sorted(vote.reason for vote in translation.votes.all() if not vote.is_yes)


class TranslationQuery(Query):
    status = serializers.ChoiceField(TranslationStatus.values, required=False)


class MissedUnitSerializer(MissSerializer):
    right_answer = Text(source="answer")


class OwnMissSerializer(Row):
    lease = serializers.UUIDField(source="lease.token", help_text="Contest the miss by this.")
    question = MissedUnitSerializer(source="gold")

    class Meta:
        model = GoldAnswer
        fields = ["id", "lease", "question", "given", "created_at", "contested_at", "contest_closed_at"]


class EarningSerializer(Row):
    amount = Money()

    class Meta:
        model = LedgerEntry
        fields = ["id", "kind", "amount", "note", "created_at"]


class StudyEndSerializer(Shape):
    outcome = Text()
    code = Text(help_text="To give to Prolific.")


def _invitation(call: Call) -> Invitation:
    return get_object_or_404(Invitation, token=call.path["token"], revoked_at=None)


def _member(call: Call) -> Member:
    return get_object_or_404(call.user.memberships, campaign=call.path["campaign"])


@routes.get("join/<slug:token>/", OfferSerializer())
def read_invitation(call: Call) -> Invitation:
    """What an invitation offers. The token is the last part of its link."""
    return _invitation(call)


@routes.post("join/<slug:token>/", SurveySerializer(), MembershipSerializer())
def join(call: Call, consent: bool, **survey: Any) -> Member:
    """Joining again adds the invitation's roles, and leaves the survey as it was.

    A team's invitation puts you in the team. One with no place left is refused as `invitation_full`.
    """
    return people.join(_invitation(call), call.user, people.Survey(**survey), call.address)


@routes.listing("me/campaigns/", MembershipSerializer())
def list_memberships(call: Call) -> QuerySet[Member]:
    return call.user.memberships.select_related("campaign").prefetch_related("standings")


@routes.listing(MINE + "translations/", OwnTranslationSerializer(), TranslationQuery())
def list_own_translations(call: Call, **filters: str) -> QuerySet[Translation]:
    """With what the validators said, and never who they were."""
    counted = Prefetch("votes", Vote.objects.filter(standing__status=StandingStatus.TRUSTED))
    return _member(call).translations.filter(**filters).select_related("segment").prefetch_related(counted)


@routes.listing(MINE + "misses/", OwnMissSerializer())
def list_own_misses(call: Call) -> QuerySet[GoldAnswer]:
    """The gold units that you missed or contested."""
    missed = _member(call).gold_answers.exclude(given=F("gold__answer"), contested_at=None)
    return missed.select_related("gold", "lease")


@routes.listing(MINE + "earnings/", EarningSerializer())
def list_own_earnings(call: Call) -> QuerySet[LedgerEntry]:
    return _member(call).earnings.all()


@routes.post(MINE + "finish-study/", gives=StudyEndSerializer())
def finish_study(call: Call) -> dict[str, str]:
    """End your Prolific study, once it has no more work for you."""
    participation = leaving.finish(call.user, call.path["campaign"], call.address)
    return {"outcome": participation.outcome, "code": studies.code_for(participation)}
