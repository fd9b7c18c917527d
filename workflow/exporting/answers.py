"""Every answer that workers gave, grouped by the question that it answers."""

from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import lru_cache, partial
from typing import Any

from django.db.models import Expression, ExpressionWrapper, F, Field, FilteredRelation, Q, QuerySet
from django.db.models.functions import Coalesce

from formats.report import Answer
from formats.streams import batches
from marketplace.models import UNDER_WAY, Campaign, GoldAnswer, GoldKind, LeaseKind, Role, StandingStatus
from ranking.models import Ballot
from translation.models import Translation, TranslationStatus
from validation.confidence import trust
from validation.models import Vote
from workflow.exporting.pairs import CHUNK_ROWS


class Series(IntEnum):
    """The last digit of an id. Scripts expect numbers, and ours come from several tables."""

    TRANSLATION = 1
    VOTE = 2
    BALLOT = 3
    GOLD = 4


def answers(campaign: Campaign) -> Iterator[Answer]:
    for read in (_translations, _votes, _ballots, _gold_answers):
        yield from read(campaign)


def _translations(campaign: Campaign) -> Iterator[Answer]:
    rows = Translation.objects.filter(segment__campaign=campaign, member__isnull=False).annotate(
        standing=FilteredRelation("member__standings", condition=Q(member__standings__role=Role.TRANSLATOR))
    )
    fields = ("segment__external_id", "segment__source", "segment__status", "text")
    for answer, (segment, source, status, text) in _read(rows, Series.TRANSLATION, "segment", "member", fields):
        yield answer(segment, source, translation=text, settled=status not in UNDER_WAY)


def _votes(campaign: Campaign) -> Iterator[Answer]:
    rows = Vote.objects.filter(standing__campaign=campaign)
    about = ("segment__external_id", "segment__source", "status", "text")
    fields = (*(f"translation__{name}" for name in about), "is_yes", "reason")
    for answer, values in _read(rows, Series.VOTE, "translation", "standing__member", fields):
        segment, source, status, text, is_yes, reason = values
        correct, settled = "Yes" if is_yes else "No", status != TranslationStatus.PENDING
        yield answer(segment, source, text, correct=correct, reason=reason, settled=settled)


def _ballots(campaign: Campaign) -> Iterator[Answer]:
    rows = Ballot.objects.filter(standing__campaign=campaign)
    fields = ("slate__segment__external_id", "slate__segment__source", "slate__segment__status", "places")
    for batch in batches(_read(rows, Series.BALLOT, "slate", "standing__member", fields)):
        picked = Translation.objects.filter(pk__in=[places[0][0] for _, (*_, places) in batch])
        texts = dict(picked.values_list("pk", "text"))
        for answer, (segment, source, status, places) in batch:
            yield answer(segment, source, best=texts[places[0][0]], settled=status not in UNDER_WAY)


def _gold_answers(campaign: Campaign) -> Iterator[Answer]:
    rows = GoldAnswer.objects.filter(gold__campaign=campaign).annotate(
        standing=FilteredRelation("member__standings", condition=Q(member__standings__role=F("lease__role")))
    )
    fields = ("gold__kind", "gold__source", "gold__candidates", "gold__answer", "given", "lease__kind")
    for answer, (kind, source, candidates, known, given, lease_kind) in _read(
        rows, Series.GOLD, "gold", "member", fields
    ):
        if kind != GoldKind.CONTROL:
            given_answer = answer("", source, candidates[0], correct=given.title())
        else:
            given_answer = answer("", source, best=candidates[int(given)])
        # The pair that comes with a translation task is paid with the translation.
        price = 0 if lease_kind == LeaseKind.TASK else given_answer.price
        yield given_answer._replace(golden=True, missed=given != known, price=price)


def _read(
    rows: QuerySet[Any], series: Series, unit: str, member: str, fields: tuple[str, ...]
) -> Iterator[tuple[Callable[..., Answer], list[Any]]]:
    """For each row, an `Answer` that lacks only what is particular to its kind, and the values of `fields`."""
    values = rows.order_by(f"{unit}_id", "pk").values_list(
        *("pk", unit, f"{member}__pseudonym", f"{member}__country"),
        *(_in_utc("lease__taken_at"), _in_utc("created_at")),
        Coalesce("lease__price", 0),
        *("standing__status", "standing__gold_right", "standing__gold_answered", *fields),
    )
    digit = str(series.value)
    for pk, key, worker, country, start, end, price, status, right, answered, *rest in values.iterator(CHUNK_ROWS):
        person = (worker, country, _trust(right or 0, answered or 0), status == StandingStatus.SUSPENDED)
        yield partial(Answer, f"{pk}{digit}", f"{key}{digit}", *person, start or end, end, price), rest


def _in_utc(field: str) -> Expression:
    """As the driver gives it. On SQLite, Django's adding of the zone would take a third of the whole read."""
    return ExpressionWrapper(F(field), Field())


@lru_cache(maxsize=10_000)
def _trust(right: int, answered: int) -> float:
    return float(trust(right, answered))
