"""Checking the rules on money, answers and leases against the rows of a live database."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum

from marketplace.models import (
    UNDER_WAY,
    Budget,
    Lease,
    LeaseKind,
    LeaseState,
    LedgerEntry,
    PaymentKind,
    Role,
    Segment,
    Task,
    TaskState,
)
from marketplace.totals import per
from ranking.models import Ballot
from translation.models import Translation
from validation.models import Vote
from workflow.pay.checks import rows_at_fault

ROWS_SHOWN = 20


@dataclass(frozen=True)
class Fault:
    rule: str
    table: str
    ids: list[int]

    def __str__(self) -> str:
        return f"{self.rule}: {self.table} {', '.join(map(str, self.ids))}"


def faults() -> list[Fault]:
    """Each check is one statement, so it sees one moment of a site that is at work."""
    found = []
    for rule, rows in [*_money(), *_answers(), *_holders(), *_conflicts(), *rows_at_fault()]:
        if ids := list(rows.order_by("pk").values_list("pk", flat=True)[:ROWS_SHOWN]):
            found.append(Fault(rule, rows.model._meta.db_table, ids))
    return found


Checks = Iterator[tuple[str, QuerySet[Any]]]


def _money() -> Checks:
    held = Lease.objects.filter(state=LeaseState.HELD)
    budgets = Budget.objects.alias(
        used=per("campaign", LedgerEntry.objects.all(), Sum("amount")) + per("campaign", held, Sum("price")),
        open=per("campaign", Segment.objects.filter(status__in=UNDER_WAY), Count("pk")),
    )
    yield "Spent plus reserved exceeds the budget", budgets.filter(used__gt=F("total"))
    yield "The budget's running total differs from its ledger and leases", budgets.exclude(committed=F("used"))
    yield "The count of segments under way is wrong", budgets.exclude(under_way=F("open"))


def _answers() -> Checks:
    answered = Lease.objects.filter(state=LeaseState.ANSWERED)
    yield "An answer was not paid", answered.exclude(kind=LeaseKind.QUESTION).filter(payment=None)
    matching = answered.filter(pk=OuterRef("lease"), price=OuterRef("amount"), member=OuterRef("member"))
    yield "A payment matches no answer", LedgerEntry.objects.exclude(kind=PaymentKind.BONUS).filter(~Exists(matching))
    yield "A gold answer is lost", answered.filter(gold__isnull=False, gold_answer=None)
    for role, answer in ((Role.TRANSLATOR, "translation"), (Role.VALIDATOR, "vote"), (Role.RANKER, "ballot")):
        leases = Lease.objects.filter(kind=LeaseKind.TASK, role=role)
        yield f"A {answer} is lost", leases.filter(state=LeaseState.ANSWERED, **{answer: None})
        unanswered = leases.exclude(state=LeaseState.ANSWERED)
        yield f"A {answer} was stored on an unanswered lease", unanswered.filter(**{f"{answer}__isnull": False})


def _holders() -> Checks:
    holding = Lease.objects.filter(state__in=[LeaseState.HELD, LeaseState.ANSWERED], task__isnull=False)
    shared = holding.values("task").alias(holders=Count("pk")).filter(holders__gt=1)
    yield "A task has two holders", Task.objects.filter(pk__in=shared.values("task"))
    # Only the segment has an index that SQLite will use here.
    has_holder = Exists(holding.filter(segment=OuterRef("segment"), task=OuterRef("pk")))
    taken = Q(state__in=[TaskState.HELD, TaskState.DONE])
    yield (
        "A task's state differs from its leases",
        Task.objects.filter((taken & ~has_holder) | (Q(state=TaskState.OPEN) & has_holder)),
    )


def _conflicts() -> Checks:
    yield "A vote is on the voter's own translation", Vote.objects.filter(standing__member=F("translation__member"))
    # Adding nought keeps SQLite from reading all of the ranker's translations for each ballot.
    own = Translation.objects.alias(author=F("member") + 0).filter(
        segment=OuterRef("slate__segment"),
        author=OuterRef("standing__member"),
        created_at__lt=OuterRef("slate__created_at"),
    )
    yield "A ballot is on the ranker's own translation", Ballot.objects.filter(Exists(own))
    same = Lease.objects.filter(member=OuterRef("member"), segment=OuterRef("segment"))
    answered = Lease.objects.filter(state=LeaseState.ANSWERED)
    again = same.filter(state=LeaseState.ANSWERED, role=OuterRef("role"), subject=OuterRef("subject"))
    yield "A question was answered twice", answered.filter(Exists(again.filter(pk__lt=OuterRef("pk"))))
    skipped = same.filter(state=LeaseState.SKIPPED, ended_at__lt=OuterRef("taken_at"))
    yield "A segment was shown again after a skip", Lease.objects.filter(Exists(skipped))
