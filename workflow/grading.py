"""What an answer to gold does to a worker's standing, and their standing to the segments they voted on."""

from marketplace import compiled, leases
from marketplace import standing as records
from marketplace.models import GoldAnswer, GoldUnit, Lease, LeaseKind, StandingStatus
from workflow import deciding
from workflow.desk import Desk


def grade(desk: Desk, lease: Lease, given: str) -> GoldAnswer:
    assert lease.gold_id
    unit, in_quiz = compiled.get(GoldUnit, lease.gold_id), lease.kind == LeaseKind.QUESTION
    answer = compiled.insert(GoldAnswer(member=desk.member, gold=unit, lease=lease, given=given, in_quiz=in_quiz))
    rescore(desk, lease.role)
    return answer


def rescore(desk: Desk, role: str, *, after_correction: bool = False) -> None:
    record = records.marks(desk.member, role)
    for standing in desk.sharing_gold(role):
        if records.rescore(standing, record) or (after_correction and records.lift_if_wrong(standing, record)):
            deciding.recount(standing)


def pass_quiz(desk: Desk, role: str, pay: Lease | None) -> None:
    if pay:
        leases.finish(pay)
    for standing in desk.sharing_gold(role):
        if standing.status == StandingStatus.QUIZ:
            records.trust(standing)
