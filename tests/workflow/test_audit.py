import pytest
from django.db import connection

from marketplace.models import Lease, Role, Task
from tests.world import Worker, make_campaign
from workflow.audit import faults

pytestmark = [pytest.mark.django_db, pytest.mark.sqlite]


def test_the_audits_work_grows_no_faster_than_the_answers():
    campaign = make_campaign(40, votes_wanted=1)
    translator, validator = Worker(campaign, Role.TRANSLATOR), Worker(campaign, Role.VALIDATOR)

    def steps_after(segments):
        for _ in range(segments):
            translator.translate()
            validator.vote()
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 10)
        found = faults()
        connection.connection.set_progress_handler(None, 0)
        assert found == []
        return len(steps)

    at_10, at_40 = steps_after(10), steps_after(30)
    assert at_40 < 4.5 * at_10


def test_the_audit_finds_a_task_with_two_holders_or_none():
    campaign = make_campaign(2)
    first, second = (Worker(campaign, Role.TRANSLATOR).translate().lease for _ in range(2))
    with connection.cursor() as cursor:
        cursor.execute("DROP INDEX task_has_one_holder")
    Lease.objects.filter(pk=second.pk).update(task=first.task)
    assert {(fault.rule, fault.table, *fault.ids) for fault in faults()} == {
        ("A task has two holders", Task._meta.db_table, first.task_id),
        ("A task's state differs from its leases", Task._meta.db_table, second.task_id),
    }
