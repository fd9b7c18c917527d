"""Prolific studies: setting one up, letting a participant in, and counting the reward towards their pay."""

import hashlib
import re
import secrets
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.exceptions import ValidationError
from django.db.models import Count, F, Max, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from marketplace import clock, dues, events, leases, people
from marketplace.errors import Refused
from marketplace.models import (
    Action,
    Campaign,
    CampaignStatus,
    Lease,
    LeaseKind,
    LeaseState,
    Member,
    Method,
    Outcome,
    Participation,
    PaymentKind,
    Role,
    Study,
    User,
)
from marketplace.transactions import transactional
from marketplace.typed import MAX_REASON, storable
from workflow.assignments import StudyProgress

CURRENCIES = ("GBP", "USD")
COMPLETION_ADDRESS = "https://app.prolific.com/submissions/complete?cc="
# Prolific fills these in for each participant.
PLACEHOLDERS = "PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
PROLIFIC_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")
TICKET_LASTS = timedelta(minutes=10)
# What participants have been promised stays as it is.
CHANGEABLE = frozenset({"name", "places", "completion_code", "screened_out_code"})


def link(study: Study) -> str:
    """The path and query to give Prolific as the study's URL."""
    return f"/prolific/{study.key}/?{PLACEHOLDERS}"


@transactional
def create(campaign: Campaign, actor: User | None = None, **settings: Any) -> Study:
    if campaign.currency not in CURRENCIES:
        raise Refused("currency", f"Prolific pays in GBP or USD, and this campaign pays in {campaign.currency}.")
    study = Study(campaign=campaign, **settings)
    _check(study)
    if study.role == Role.VALIDATOR and campaign.method == Method.BEST_OF:
        raise Refused("bad_study", "A best-of campaign has no work for validators, whom Prolific would still pay.")
    study.invitation = people.invite(campaign, [study.role], actor, f"Prolific: {study.name}")
    study.save()
    return study


@transactional
def change(study: Study, **settings: Any) -> Study:
    study = _lock(study)
    changed = {name: value for name, value in settings.items() if value != getattr(study, name)}
    if "role" in changed or (set(changed) - CHANGEABLE and study.participations.exists()):
        raise Refused("study_begun", "The role is fixed, and so are the work and rewards once someone has started.")
    for name, value in changed.items():
        setattr(study, name, value)
    _check(study)
    study.save()
    return study


def _check(study: Study) -> None:
    study.name = storable(study.name, MAX_REASON)
    try:
        study.full_clean(exclude=["invitation"])
    except ValidationError as error:
        problems = (f"{name}: {' '.join(said)}".removeprefix("__all__: ") for name, said in error.message_dict.items())
        raise Refused("bad_study", " ".join(problems)) from None


def close(study: Study, actor: User | None = None) -> None:
    """Let nobody else start. Those at work may finish."""
    people.revoke(study.invitation, actor)
    study.invitation.refresh_from_db()


def _lock(study: Study) -> Study:
    # For the whole campaign, since one id must not start two of its studies at once either.
    dues.lock(study.campaign_id)
    return Study.objects.get(pk=study.pk)


@dataclass(frozen=True)
class Visitor:
    """Who a link says has come. Anyone can write these ids, so they prove nothing."""

    prolific_pid: str
    prolific_study: str
    prolific_session: str

    def __post_init__(self) -> None:
        if not all(PROLIFIC_ID.fullmatch(one) for one in asdict(self).values()):
            raise Refused("bad_link", _("This link lacks your Prolific ids. Please open the study from Prolific."))


def own_participations(visitor: Visitor, user: User | None) -> QuerySet[Participation]:
    """Those under the visitor's id that belong to the account that this browser is already signed in to."""
    if not user:
        return Participation.objects.none()
    return Participation.objects.filter(member__user=user, prolific_pid__iexact=visitor.prolific_pid)


def check_entry(study: Study, visitor: Visitor, user: User | None) -> None:
    known = Participation.objects.filter(study__campaign=study.campaign, prolific_pid__iexact=visitor.prolific_pid)
    # A second account would be a second try at the quiz, and could vote on the first one's translations.
    if known.exclude(pk__in=own_participations(visitor, user)).exists():
        raise Refused(
            "started_elsewhere",
            _(
                "This Prolific id has already started in another browser. Go on there, or message the researcher "
                "on Prolific for a link that lets you go on here."
            ),
        )
    if known.filter(Q(study=study) | Q(outcome=Outcome.WORKING)).exists():
        raise Refused("in_a_study", _("You have already started a study in this campaign. Please finish it first."))
    taken = study.participations.filter(outcome__in=[Outcome.WORKING, Outcome.COMPLETED]).count()
    if not study.is_open or taken >= study.places or study.campaign.status != CampaignStatus.RUNNING:
        raise Refused("study_closed", _("This study has no places just now. Please return it on Prolific."))


@transactional
def enter(
    study: Study, visitor: Visitor, user: User | None, survey: people.Survey, ticket: str, address: str = ""
) -> Participation:
    """Record consent under a new account, unless `user` has taken part under this id before.

    A double click or a lost reply would lock them out of the account just made. So for a few minutes, the
    consent page's random `ticket` gets the same participation again.
    """
    study, digest = _lock(study), hashlib.sha256(ticket.encode()).hexdigest()
    recent = study.participations.filter(started_at__gt=clock.now() - TICKET_LASTS, ticket_digest=digest)
    if repeated := recent.filter(prolific_pid=visitor.prolific_pid).first():
        return repeated
    check_entry(study, visitor, user)
    if not user or not own_participations(visitor, user).exists():
        user = User.objects.create_user(f"prolific-{secrets.token_hex(5)}")
    member = people.join(study.invitation, user, survey, address)
    Member.objects.filter(pk=member.pk).update(from_prolific=True)
    return study.participations.create(member=member, ticket_digest=digest, **asdict(visitor))


def with_progress(participations: QuerySet[Participation]) -> QuerySet[Any]:
    """Adds `done`: answers since they started, hidden gold included and the quiz not."""
    answered = Lease.objects.filter(
        member=OuterRef("member"),
        state=LeaseState.ANSWERED,
        kind__in=[LeaseKind.TASK, LeaseKind.GOLD],
        taken_at__gte=OuterRef("started_at"),
        taken_at__lte=Coalesce(OuterRef("ended_at"), F("taken_at")),
    )
    return participations.annotate(
        done=Coalesce(Subquery(answered.values("member").annotate(count=Count("pk")).values("count")), 0)
    )


def progress(member: Member, role: str) -> StudyProgress:
    """With no study under way in this role, there is nothing to do."""
    working = member.participations.filter(outcome=Outcome.WORKING, study__role=role)
    return StudyProgress(*with_progress(working).values_list("done", "study__tasks").first() or (0, 0))


def with_counts(campaign: Campaign) -> QuerySet[Any]:
    counts = {outcome: Count("participations", filter=Q(participations__outcome=outcome)) for outcome in Outcome.values}
    above = Sum(F("participations__reward") - F("participations__credited"), default=0)
    return campaign.studies.select_related("invitation").annotate(**counts, rewards_above_earnings=above)


@transactional
def settle(participation: Participation, outcome: str, actor: User | None = None) -> Participation:
    """Set or correct the outcome. Its reward settles their pay for work, while a bonus always comes on top."""
    dues.lock(participation.study.campaign_id)
    member = people.lock(pk=participation.member_id)
    participation = member.participations.get(pk=participation.pk)
    if outcome == Outcome.WORKING or outcome not in Outcome.values:
        raise Refused("bad_outcome", "The outcome must be completed, screened_out or left.")
    if not member.user_id:
        raise Refused("erased", "This participant has erased their account.")
    if outcome == participation.outcome:
        return participation
    study, owing = participation.study, dues.of(member)
    if participation.outcome == Outcome.WORKING:
        leases.release(leases.held_by(member))
        member.standings.update(active_at=None)
        participation.ended_at = clock.now()
    elif owing.in_open_batches:
        # The reward could not count towards what the batch holds, which would be owed again if it were cancelled.
        raise Refused("batch_open", "This participant is in an open batch. Mark it paid or cancel it first.")

    rewards: dict[str, int] = {Outcome.COMPLETED: study.reward, Outcome.SCREENED_OUT: study.screened_out_reward}
    batched = member.payouts.aggregate(last=Max("last_entry", default=0))["last"]
    unsent_bonuses = member.earnings.filter(kind=PaymentKind.BONUS, pk__gt=batched).values_list("amount", flat=True)
    owed_for_work = max(owing.owed + participation.credited - sum(unsent_bonuses), 0)
    participation.outcome, participation.reward = outcome, rewards.get(outcome, 0)
    participation.credited = min(participation.reward, owed_for_work)
    participation.save()
    events.log(member.campaign, Action.STUDY_ENDED, actor, member=member, outcome=outcome, amount=participation.reward)
    return participation


def code_for(participation: Participation) -> str:
    study = participation.study
    codes: dict[str, str] = {Outcome.COMPLETED: study.completion_code, Outcome.SCREENED_OUT: study.screened_out_code}
    return codes.get(participation.outcome, "")


class ResumeKeys(PasswordResetTokenGenerator):
    """A key lasts three days, and signing in spends it."""

    key_salt = "prolific-resume"

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        # Django's own leaves out microseconds, so a sign-in within the second would not spend the key.
        return f"{user.pk}:{user.last_login}:{timestamp}"


def resume_link(participation: Participation, actor: User | None = None) -> str:
    """A path that signs the participant in once, for the admin to send through Prolific's messages."""
    user, campaign = participation.member.user, participation.study.campaign
    if not user:
        raise Refused("erased", "This participant has erased their account.")
    elsewhere = user.memberships.exclude(campaign=campaign).exclude(campaign__managers=actor or 0)
    if user.is_staff or user.managed_campaigns.exists() or (actor and elsewhere.exists()):
        raise Refused("shared_account", "This link would open work in a campaign that you do not manage.")
    return f"/prolific/resume/{participation.pk}/{ResumeKeys().make_token(user)}/"


def resumed(participation_id: int, key: str) -> Participation | None:
    found = Participation.objects.filter(pk=participation_id, member__user__is_active=True).first()
    return found if found and ResumeKeys().check_token(found.member.user, key) else None
