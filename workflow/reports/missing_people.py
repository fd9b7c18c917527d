"""Work that waits for people: too few have joined, none may take it, or those who may are away."""

from collections.abc import Iterator

from django.db.models import QuerySet

from marketplace import availability, clock, queue, segments
from marketplace.models import UNSTARTED, Campaign, Member, Method, Role, SegmentStatus, Standing, Task
from workflow import panel, patience, readiness
from workflow.reports import shortages
from workflow.reports.concern import Concern, Level, counted, listed
from workflow.reports.workers import name_of

# Finding them is slow, and the remedy is the same for any number.
MOST_COUNTED = 100
MOST_NAMED = 3
INVITE = ("invitations", "Invite workers")


def concerns(campaign: Campaign) -> Iterator[Concern]:
    gaps = {gap.code: gap.message for gap in readiness.people_gaps(campaign)}
    if not segments.any_in(campaign, *UNSTARTED, SegmentStatus.TRANSLATING):
        gaps.pop("too_few_translators", None)
    if campaign.method == Method.CYCLES and panel.is_doubted(campaign):
        title = "The few who passed the quiz may be one person"
        remedy = (
            "Many accounts failed it first, as when someone collects the answers, so nothing is accepted on their "
            "word alone. Move a validator whom you know into your team, or invite more people."
        )
        yield Concern("too_few_workers", Level.BAD, title, remedy, *INVITE)
    elif "too_few_validators" in gaps and shortages.buying_has_stopped(campaign):
        title = "Too few validators, so buying has stopped"
        remedy = " ".join([*gaps.values(), "Invite someone, or move a validator whom you know into your team."])
        yield Concern("too_few_workers", Level.BAD, title, remedy, *INVITE)
    elif gaps:
        yield Concern("too_few_workers", Level.WARN, "More workers are needed", " ".join(gaps.values()), *INVITE)
    elif not any(availability.present(campaign, role).exists() for role in Role):
        remedy = f"No worker has asked for a task in the last {counted(campaign.presence_minutes, 'minute')}."
        yield Concern("nobody_present", Level.INFO, "Nobody is working now", remedy, *INVITE)
    for role in Role:
        # With too few validators, the votes that nobody can give are that concern over again.
        if role != Role.VALIDATOR or "too_few_validators" not in gaps:
            yield from _unreachable(campaign, role)
        yield from _absent(campaign, role)


def remedy_for_nobody(campaign: Campaign, role: str) -> str:
    """For a task that nobody who is counted on may take."""
    # Under cycles only a ranker's task is given up when nobody more is expected.
    makes_do = role == Role.RANKER or (role == Role.TRANSLATOR and campaign.method == Method.BEST_OF)
    if makes_do and availability.expects_more(campaign, role):
        return (
            f"An open link may still bring a new {role}. If you expect nobody else, revoke the link, "
            "and the work goes on with what there is."
        )
    return f"Invite another {role}, or decide it yourself."


def _how_many(tasks: QuerySet[Task]) -> str:
    """Empty for none."""
    found = list(tasks.values_list("segment", flat=True)[:MOST_COUNTED])
    return "Many segments" if len(found) == MOST_COUNTED else counted(len(set(found)), "segment") if found else ""


def _unreachable(campaign: Campaign, role: Role) -> Iterator[Concern]:
    if amount := _how_many(queue.unreachable(campaign, role)):
        cause = f"No {role} whom the campaign counts on may take this work: each has done or skipped a part of it."
        if not availability.workers(campaign, role).exists():
            cause = f"The campaign has no {role} to count on."
        title, remedy = f"{amount} waiting for a new {role}", f"{cause} {remedy_for_nobody(campaign, role)}"
        yield Concern(
            f"unreachable_{role}", Level.WARN, title, remedy, "segments", "See them", {"status": "unreachable"}
        )


def _absent(campaign: Campaign, role: Role) -> Iterator[Concern]:
    since, workers = clock.now() - patience.span(campaign), availability.workers(campaign, role)
    absent, others = workers.filter(active_at__lt=since), workers.filter(active_at__gte=since)
    if not absent.exists():
        return
    left = queue.unreachable(campaign, role, others).filter(created_at__lte=since)
    waiting = queue.reachable(campaign, role).filter(pk__in=left.values("pk")).order_by("queued_at", "pk")
    if oldest := waiting.first():
        yield _waiting_for(queue.takers_of(oldest), role, _how_many(waiting))
    elif role == Role.TRANSLATOR and _nobody_starts(campaign, others):
        yield _waiting_for(absent, role, "New segments")


def _nobody_starts(campaign: Campaign, translators: QuerySet[Standing]) -> bool:
    is_overdue = campaign.launched_at and campaign.launched_at < clock.now() - patience.span(campaign)
    return bool(is_overdue) and not translators.exists() and segments.any_in(campaign, SegmentStatus.WAITING)


def _waiting_for(standings: QuerySet[Standing], role: Role, amount: str) -> Concern:
    awaited = Member.objects.filter(pk__in=standings.values("member")).select_related("user").order_by("pk")
    members = list(awaited[: MOST_NAMED + 1])
    title = f"{amount} waiting for a {role} who is away"
    names = listed([name_of(member) for member in members], MOST_NAMED)
    remedy = (
        f"The oldest can go only to {names}, who {'has' if len(members) == 1 else 'have'} not asked for work "
        "within the campaign's patience. Ask them back, stop waiting for them, or invite someone else."
    )
    if len(members) == 1:
        return Concern(f"absent_{role}", Level.WARN, title, remedy, "worker", "See the worker", subject=members[0].pk)
    return Concern(f"absent_{role}", Level.WARN, title, remedy, "workers", "See the workers")
