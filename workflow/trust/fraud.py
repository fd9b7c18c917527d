"""Searching recent answers for signs of fraud, in a job, and keeping what is found for the admin."""

from collections import defaultdict
from collections.abc import Collection
from datetime import timedelta

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet
from django.db.models.functions import Length

from marketplace import clock, events
from marketplace.models import (
    Action,
    Campaign,
    Lease,
    LeaseState,
    Member,
    Standing,
    StandingStatus,
    User,
)
from marketplace.transactions import transactional
from translation.models import MachineTranslation, Origin, Translation
from validation import suspicion
from validation.models import Vote
from validation.suspicion import Favour, Finding, Read, Sign, Written
from workflow import jobs
from workflow.reports.tallies import latest_leases
from workflow.trust.models import Examination, Suspicion

EVERY = timedelta(minutes=10)
# Of a worker's latest tasks, at most so many answers of each kind.
RECENT_TASKS, RECENT_ANSWERS = 1_000, 200
CAMPAIGNS_ANSWERS = 50_000

_SUMMARIES = {
    Sign.PASTING: "Pasted most of the text in {hits} of {answers} recent translations.",
    Sign.MACHINE: "{hits} of {answers} longer translations are nearly the same as your machine translations.",
    Sign.UNEDITED: "Sent the draft unchanged in {hits} of {answers} recent translations.",
    Sign.FAST_TRANSLATIONS: "{hits} of {answers} recent translations came faster than anyone can type them.",
    Sign.FAST_VOTES: "{hits} of {answers} recent votes came faster than anyone can read the pair.",
    Sign.SKIPPING: "Skipped {hits} of {answers} recent tasks, which uses up the gold that would test them.",
}


def request_due() -> None:
    """Have every campaign examined that has seen work since its last examination."""
    since = Standing.objects.filter(campaign=OuterRef("pk"), leased_at__gte=OuterRef("examination__examined_at"))
    due = Q(examination=None, launched_at__isnull=False) | Q(
        Exists(since), examination__examined_at__lt=clock.now() - EVERY
    )
    for campaign_id in Campaign.objects.filter(due).values_list("pk", flat=True):
        jobs.request(examine, campaign_id)


def examine_everyone(campaign: Campaign) -> None:
    """Idle workers too, as is needed after machine translations are uploaded."""
    Examination.objects.filter(campaign=campaign).delete()
    jobs.request(examine, campaign.pk)


def examine(campaign_id: int) -> None:
    """Workers go in the order of their last task, so that a large crowd's next turn goes on from there."""
    campaign, started = Campaign.objects.get(pk=campaign_id), clock.now()
    for member_id, summary in _favours(campaign).items():
        _keep(campaign, member_id, Sign.FAVOURITISM, summary, [])
    last = Examination.objects.filter(campaign=campaign).first()
    reached = last.examined_at if last else campaign.created_at
    members = campaign.members.annotate(leased_at=Max("standings__leased_at"))
    waiting = iter(members.filter(leased_at__gte=reached).order_by("leased_at"))
    for _ in jobs.turns(examine, campaign_id):
        if not (member := next(waiting, None)):
            reached = started
            break
        for finding in _findings(member):
            _keep(campaign, member.pk, finding.sign, _summary(finding), finding.segment_ids)
        reached = member.leased_at
    Examination.objects.update_or_create(campaign=campaign, defaults={"examined_at": reached})


def _findings(member: Member) -> list[Finding]:
    # Given a plain equality, PostgreSQL walks everyone's leases instead of this worker's.
    own = Lease.objects.filter(member__pk__range=(member.pk, member.pk)).order_by("-member", "-pk")
    states = dict(own.values_list("pk", "state")[:RECENT_TASKS])
    skips = [state == LeaseState.SKIPPED for state in states.values()][:RECENT_ANSWERS]
    return suspicion.in_translations(_written(states)) + suspicion.in_votes(_read(states)) + suspicion.in_skips(skips)


def _summary(finding: Finding) -> str:
    return _SUMMARIES[finding.sign].format(hits=finding.hits, answers=finding.answers)


def _written(lease_ids: Collection[int]) -> list[Written]:
    recent = Translation.objects.filter(lease__in=lease_ids).order_by("-lease")[:RECENT_ANSWERS]
    rows = list(recent.values_list("segment", "text", "created_at", "lease__taken_at", "pasted_share", "origin"))
    machine = defaultdict(list)
    for segment_id, text in MachineTranslation.objects.filter(segment__in=[row[0] for row in rows]).values_list(
        "segment", "text"
    ):
        machine[segment_id].append(text)
    return [
        Written(
            segment_id, text, (sent - taken).total_seconds(), pasted, machine[segment_id], origin == Origin.POST_EDITED
        )
        for segment_id, text, sent, taken, pasted, origin in rows
    ]


def _read(lease_ids: Collection[int]) -> list[Read]:
    recent = Vote.objects.filter(lease__in=lease_ids).order_by("-lease")[:RECENT_ANSWERS]
    size = Length("translation__text") + Length("translation__segment__source")
    rows = recent.values_list("translation__segment", size, "created_at", "lease__taken_at")
    return [Read(segment_id, length, (sent - taken).total_seconds()) for segment_id, length, sent, taken in rows]


def _favours(campaign: Campaign) -> dict[int, str]:
    """By validator's member id, what they do for whom."""
    votes = Vote.objects.filter(lease__in=latest_leases(campaign, CAMPAIGNS_ANSWERS), translation__member__isnull=False)
    rows = votes.values_list("standing__member", "translation__member").annotate(
        yes=Count("pk", Q(is_yes=True)), all=Count("pk")
    )
    favours = list(suspicion.favours({(validator, author): (yes, cast) for validator, author, yes, cast in rows}))
    pairs = {(favour.validator, favour.translator) for favour in favours}
    names = Member.objects.in_bulk([favour.translator for favour in favours])
    told = defaultdict(list)
    for favour in favours:
        is_mutual = (favour.translator, favour.validator) in pairs
        told[favour.validator].append(_tell(favour, names[favour.translator].pseudonym, is_mutual))
    return {validator: " ".join(sentences) for validator, sentences in told.items()}


def _tell(favour: Favour, translator: str, is_mutual: bool) -> str:
    return (
        f"Approved {favour.yes} of {favour.votes} translations by {translator}, whose work gets a yes in "
        f"{favour.others_yes / favour.others_votes:.0%} of other validators' votes."
        + (f" {translator} does the same in return." if is_mutual else "")
    )


def _keep(campaign: Campaign, member_id: int, sign: Sign, summary: str, segment_ids: list[int]) -> None:
    """A sign stays until the admin dismisses it, so that a spell of honest work does not bury it."""
    evidence = {"campaign": campaign, "summary": summary, "segment_ids": segment_ids}
    Suspicion.objects.update_or_create(member_id=member_id, sign=sign, defaults=evidence)


def open_suspicions(campaign: Campaign) -> QuerySet[Suspicion]:
    """Those not yet dismissed, on workers who can still work."""
    working = Standing.objects.filter(member=OuterRef("member")).exclude(status=StandingStatus.SUSPENDED)
    return campaign.suspicions.filter(Exists(working), dismissed_at=None).select_related("member__user").order_by("pk")


@transactional
def dismiss(found: Suspicion, actor: User | None = None) -> None:
    """The admin has looked, and this sign is not raised for this worker again."""
    if Suspicion.objects.filter(pk=found.pk, dismissed_at=None).update(dismissed_at=clock.now()):
        events.log(found.campaign, Action.SUSPICION_DISMISSED, actor, member=found.member, sign=found.sign)
