"""Searching recent answers for signs of fraud, in a job, and keeping what is found for the admin."""

from collections import defaultdict
from datetime import timedelta

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Length

from marketplace import clock, events
from marketplace.models import Action, Campaign, LeaseState, Member, Standing, StandingStatus, User
from marketplace.transactions import transactional
from translation.models import MachineTranslation, Origin, Translation
from validation import suspicion
from validation.models import Vote
from validation.suspicion import Favour, Finding, Read, Sign, Written
from workflow import jobs
from workflow.trust.models import Examination, Suspicion

EVERY = timedelta(minutes=10)
RECENT_ANSWERS = 200
RECENT_VOTES = 50_000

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
    since = Standing.objects.filter(campaign=OuterRef("pk"), active_at__gte=OuterRef("examination__examined_at"))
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
    campaign, started = Campaign.objects.get(pk=campaign_id), clock.now()
    active = campaign.standings.all()
    if last := Examination.objects.filter(campaign=campaign).first():
        active = active.filter(active_at__gte=last.examined_at)
    favours = _favours(campaign)
    for member in campaign.members.filter(Q(pk__in=active.values("member")) | Q(pk__in=favours)):
        findings = suspicion.in_translations(_written(member)) + suspicion.in_votes(_read(member))
        states = member.leases.order_by("-pk").values_list("state", flat=True)[:RECENT_ANSWERS]
        findings += suspicion.in_skips([state == LeaseState.SKIPPED for state in states])
        found = {finding.sign: (_summary(finding), finding.segment_ids) for finding in findings}
        if member.pk in favours:
            found[Sign.FAVOURITISM] = (favours[member.pk], [])
        _keep(member, found)
    Examination.objects.update_or_create(campaign=campaign, defaults={"examined_at": started})


def _summary(finding: Finding) -> str:
    return _SUMMARIES[finding.sign].format(hits=finding.hits, answers=finding.answers)


def _written(member: Member) -> list[Written]:
    recent = Translation.objects.filter(member=member, lease__isnull=False).order_by("-pk")[:RECENT_ANSWERS]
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


def _read(member: Member) -> list[Read]:
    recent = Vote.objects.filter(standing__member=member).order_by("-pk")[:RECENT_ANSWERS]
    size = Length("translation__text") + Length("translation__segment__source")
    rows = recent.values_list("translation__segment", size, "created_at", "lease__taken_at")
    return [Read(segment_id, length, (sent - taken).total_seconds()) for segment_id, length, sent, taken in rows]


def _favours(campaign: Campaign) -> dict[int, str]:
    """By validator's member id, what they do for whom."""
    votes = Vote.objects.filter(standing__campaign=campaign, translation__member__isnull=False)
    if oldest := votes.order_by("-pk").values_list("pk", flat=True)[RECENT_VOTES : RECENT_VOTES + 1]:
        votes = votes.filter(pk__gt=oldest[0])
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


@transactional
def _keep(member: Member, found: dict[Sign, tuple[str, list[int]]]) -> None:
    """A sign stays until the admin dismisses it, so that a spell of honest work does not bury it."""
    for sign, (summary, segment_ids) in found.items():
        evidence = {"campaign_id": member.campaign_id, "summary": summary, "segment_ids": segment_ids}
        Suspicion.objects.update_or_create(member=member, sign=sign, defaults=evidence)


def open_suspicions(campaign: Campaign) -> QuerySet[Suspicion]:
    """Those not yet dismissed, on workers who can still work."""
    working = Standing.objects.filter(member=OuterRef("member")).exclude(status=StandingStatus.SUSPENDED)
    return campaign.suspicions.filter(Exists(working), dismissed_at=None).select_related("member__user").order_by("pk")


@transactional
def dismiss(found: Suspicion, actor: User | None = None) -> None:
    """The admin has looked, and this sign is not raised for this worker again."""
    if Suspicion.objects.filter(pk=found.pk, dismissed_at=None).update(dismissed_at=clock.now()):
        events.log(found.campaign, Action.SUSPICION_DISMISSED, actor, member=found.member, sign=found.sign)
