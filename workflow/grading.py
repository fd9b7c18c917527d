"""What an answer to gold does to a worker's standing, and their standing to the segments they voted on."""

from marketplace import availability, compiled, leases
from marketplace import standing as records
from marketplace.models import (
    GoldAnswer,
    GoldKind,
    GoldState,
    GoldUnit,
    Lease,
    LeaseKind,
    Role,
    Standing,
    StandingStatus,
    Suspension,
)
from validation.votes import as_gold_answer
from workflow import deciding, generated_gold, jobs, panel, staffing
from workflow.desk import Desk

FEW_FAILURES = 3


def grade(desk: Desk, lease: Lease, given: str) -> GoldAnswer:
    assert lease.gold_id
    unit, in_quiz = compiled.get(GoldUnit, lease.gold_id), lease.kind == LeaseKind.QUESTION
    answer = compiled.insert(GoldAnswer(member=desk.member, gold=unit, lease=lease, given=given, in_quiz=in_quiz))
    if in_quiz and given != unit.answer:
        _give_second_quiz(desk, lease.role)
    rescore(desk, lease.role)
    return answer


def _give_second_quiz(desk: Desk, role: str) -> None:
    """One in six who are right 85% of the time fail a quiz by chance, which a campaign with few people cannot afford.

    Their first answers stay on their record, as tests.
    """
    campaign, record = desk.campaign, records.marks(desk.member, role)
    if not generated_gold.applies_to(campaign, role) or not records.failed_narrowly(desk.standing(role), record):
        return
    own = availability.person_of(desk.member)
    others = [person for person in availability.people(campaign, Role.VALIDATOR) if person != own]
    # After several failures, it is more likely one person collecting answers than bad luck.
    failed = campaign.standings.filter(suspension=Suspension.QUIZ).values("member").distinct()[:FEW_FAILURES].count()
    if len(others) <= panel.fewest_votes(campaign) + 1 and failed < FEW_FAILURES:
        desk.member.gold_answers.filter(in_quiz=True).exclude(gold__kind=GoldKind.CONTROL).update(in_quiz=False)


def rescore(desk: Desk, role: str, *, after_correction: bool = False) -> None:
    record = records.marks(desk.member, role)
    for standing in desk.sharing_gold(role):
        if records.rescore(standing, record) or (after_correction and records.lift_if_wrong(standing, record)):
            follow_change(standing)


def follow_change(standing: Standing) -> None:
    """They have been suspended or restored: their votes count differently, and so does their being there."""
    deciding.recount(standing)
    if standing.status == StandingStatus.SUSPENDED:
        jobs.request(staffing.review, standing.campaign_id)
    else:
        # As after an absence, so that their next request takes up what lacked people.
        standing.available, standing.scanned_at = True, None
        standing.save(update_fields=["available", "scanned_at"])


def pass_quiz(desk: Desk, role: str, pay: Lease | None) -> None:
    if pay:
        leases.finish(pay)
    for standing in desk.sharing_gold(role):
        if standing.status == StandingStatus.QUIZ:
            records.trust(standing)


def retire_contradicted(segment_id: int, text: str, is_right: bool) -> None:
    """The admin has ruled on this text. A generated test that said otherwise is struck from its worker's record."""
    generated = GoldUnit.objects.filter(segment=segment_id, kind=GoldKind.GENERATED, state=GoldState.ACTIVE)
    ids = [unit.pk for unit in generated.exclude(answer=as_gold_answer(is_right)) if unit.candidates == [text]]
    if ids and generated.filter(pk__in=ids).update(state=GoldState.RETIRED):
        for member_id in sorted(GoldAnswer.objects.filter(gold__in=ids).values_list("member", flat=True)):
            rescore(Desk.of_member(member_id), Role.VALIDATOR, after_correction=True)
