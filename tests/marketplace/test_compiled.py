"""A compiled query must give what the ORM gives."""

from datetime import datetime

import pytest
from django.db.models import F, QuerySet
from django.forms.models import model_to_dict

from marketplace import clock, compiled
from marketplace.models import Budget, Campaign, Segment
from tests.world import make_campaign

pytestmark = pytest.mark.django_db
AWKWARD = "100% o'clock %s \\ ?"


@compiled.select
def matching(source: str, since: datetime, *, constant: str) -> QuerySet[Segment]:
    return Segment.objects.filter(source=source, settled_at__gte=since, context=constant)


@compiled.select
def with_originals(campaign_id: int) -> QuerySet[Segment]:
    segments = Segment.objects.filter(campaign=campaign_id).select_related("campaign__budget", "original")
    return segments.defer("campaign__instructions").annotate(following=F("pk") + 1).order_by("pk")


@compiled.update
def add_to_total(campaign_id: int, amount: int) -> compiled.Update:
    return Budget.objects.filter(pk=campaign_id), {"total": F("total") + amount}


def test_every_kind_of_field_reads_back_as_from_the_orm():
    campaign = make_campaign(countries={"translator": ["ES"]})
    fields = [field.attname for field in Campaign._meta.fields]
    ours, theirs = compiled.get(Campaign, campaign.pk), Campaign.objects.get()
    assert [repr(getattr(ours, name)) for name in fields] == [repr(getattr(theirs, name)) for name in fields]


def test_joined_rows_and_annotations_come_in_the_same_statement(django_assert_num_queries):
    campaign = make_campaign(2, budget="3", instructions="Be brief.")
    Segment.objects.filter(pk=campaign.segments.last().pk).update(status="copy", original=campaign.segments.first())
    with django_assert_num_queries(1):
        first, copy = with_originals(campaign.pk)
        assert (first.original, copy.original.source, copy.following) == (None, first.source, copy.pk + 1)
        assert (copy.campaign.budget.total, copy.campaign.created_at) == (3_000_000, campaign.created_at)
    with django_assert_num_queries(1):
        assert copy.campaign.instructions == "Be brief."


def test_the_debug_log_shows_the_statement(django_assert_num_queries):
    with django_assert_num_queries(5) as log:
        for campaign_id in range(7001, 7006):
            with_originals(campaign_id)
    assert "7005" in log[4]["sql"]


def test_text_stays_text_as_an_argument_and_as_a_constant():
    now = clock.now()
    row = Segment(campaign=make_campaign(), external_id="x", source=AWKWARD, fingerprint=-(2**63), extra={"a": AWKWARD})
    compiled.insert(row)
    row.context, row.settled_at = AWKWARD, now
    compiled.save(row, "context", "settled_at")
    assert model_to_dict(Segment.objects.get(pk=row.pk)) == model_to_dict(row)
    for _ in range(4):
        assert matching(AWKWARD, now, constant=AWKWARD) == [row]
        assert matching("' OR 1=1 --", now, constant=AWKWARD) == matching(AWKWARD, now, constant="") == []


def test_an_update_counts_its_rows_and_takes_large_amounts():
    campaign = make_campaign(budget="0")
    assert (add_to_total(campaign.pk, 10**17), add_to_total(campaign.pk + 1, 1)) == (1, 0)
    assert Budget.objects.get().total == 10**17
