"""How long an answer holds its campaign's budget row: `python -m benchmarks.loads.budget_lock`, on PostgreSQL.

This times the whole message that changes the budget and commits, so the lock is held for a little less. One process
takes every answer, so none waits for another.
"""

import json
import sys
import time
from statistics import fmean
from unittest.mock import patch

from django.db import connection

from benchmarks.loads import population
from marketplace.models import Budget, Member
from workflow import jobs, work
from workflow.assignments import Assignment

WARM_UP, ANSWERS = 400, 1500


def measure(campaign: int) -> dict[str, float]:
    members = list(Member.objects.filter(campaign=campaign).select_related("user").order_by("pk"))
    roles = {member: member.standings.get().role for member in members}
    pipeline, holds = connection.pipeline, []
    send = pipeline.send

    def timed_send() -> object:
        texts = [statement.text.decode() for statement, _values in pipeline.waiting]
        began, result = time.perf_counter(), send()
        if any(text.startswith(f'UPDATE "{Budget._meta.db_table}"') for text in texts):
            assert texts[-1] == "COMMIT"
            holds.append(time.perf_counter() - began)
        return result

    while len(holds) < WARM_UP + ANSWERS:
        for member, role in roles.items():
            task = work.next_task(member.user, campaign, role)
            if isinstance(task, Assignment):
                with patch.object(pipeline, "send", timed_send):
                    work.submit_and_continue(member.user, campaign, role, task.lease, population.answer_to(task))
        jobs.run_waiting()
    return {"ms": 1000 * fmean(holds[WARM_UP:])}


if __name__ == "__main__":
    print(json.dumps(measure(json.load(sys.stdin))))
