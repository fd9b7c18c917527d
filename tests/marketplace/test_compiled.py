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


@compiled.update
def add_to_total(campaign_id: int, amount: int) -> compiled.Update:
    return Budget.objects.filter(pk=campaign_id), {"total": F("total") + amount}


def test_every_kind_of_field_reads_back_as_from_the_orm():
    campaign = make_campaign(countries={"translator": ["ES"]})
    fields = [field.attname for field in Campaign._meta.fields]
    ours, theirs = compiled.get(Campaign, campaign.pk), Campaign.objects.get()
    assert [repr(getattr(ours, name)) for name in fields] == [repr(getattr(theirs, name)) for name in fields]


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
