"""An answer must cost the same however much work lies behind it. SQLite counts its own steps, so no clock is needed."""

from collections import Counter

import pytest
from django.db import connection

from benchmarks.loads import population
from marketplace.models import Role
from tests.world import make_campaign
from workflow import work
from workflow.answers import Answer
from workflow.assignments import Assignment

pytestmark = [pytest.mark.sqlite, pytest.mark.django_db]


def effort(crowd):
    """The most steps that each statement took while the crowd started, finished and ran out of new segments."""
    most, running = Counter(), {"sql": "", "steps": 0}

    def begin(execute, sql, *rest):
        running.update(sql=sql, steps=0)
        return execute(sql, *rest)

    def step():
        running["steps"] += 1
        most[running["sql"]] = max(most[running["sql"]], running["steps"])

    population.add_segments(crowd[0].campaign, 4)
    connection.connection.set_progress_handler(step, 1)
    with connection.execute_wrapper(begin):
        for worker in crowd * 6:
            task = worker.next()
            if isinstance(task, Assignment):
                answer = Answer(text=f"Puerta {task.lease}", is_yes=worker is not crowd[-1], confirmed=True)
                work.submit_and_continue(worker.user, task.campaign.pk, task.role, task.lease, answer)
    connection.connection.set_progress_handler(None, 1)
    return most


@pytest.mark.parametrize("policy", ["adaptive", "fixed"])
def test_no_statement_reads_the_finished_work(policy, monkeypatch):
    monkeypatch.setattr(population, "TEMPLATE_SEGMENTS", 5)
    campaign = make_campaign(1, "1000", policy=policy, votes_wanted=3, head_start_minutes=0)
    campaign.segments.all().delete()
    crowd = population.hire(campaign, users=6, translators=2)
    population.finish(campaign, crowd, wanted_segments=2000)
    assert min(worker.member.leases.count() for worker in crowd if Role.TRANSLATOR in worker.roles) > 500
    steps = effort(crowd)
    assert len(steps) > 20
    assert {sql: count for sql, count in steps.items() if count > 1000} == {}
