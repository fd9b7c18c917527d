"""How long an answer holds its campaign's budget row: `python -m benchmarks.loads.budget_lock`, on PostgreSQL.

One process takes every answer, so none waits for another and the time is the holder's own.
"""

import json
import sys
import time
from collections.abc import Callable
from statistics import fmean

from django.db import connection

from benchmarks.loads import population
from marketplace.models import Budget, Member
from workflow import jobs, work
from workflow.assignments import Assignment

WARM_UP, ANSWERS = 400, 1500


def measure(campaign: int) -> dict[str, float]:
    members = list(Member.objects.filter(campaign=campaign).select_related("user").order_by("pk"))
    roles = {member: member.standings.get().role for member in members}
    since_lock: list[float] = []
    holds: list[tuple[float, int]] = []

    def note(execute: Callable, sql: str, *rest: object) -> object:
        if since_lock or sql.startswith(f'UPDATE "{Budget._meta.db_table}"'):
            since_lock.append(time.perf_counter())
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        while len(holds) < WARM_UP + ANSWERS:
            for member, role in roles.items():
                task = work.next_task(member.user, campaign, role)
                if isinstance(task, Assignment):
                    since_lock.clear()
                    work.submit_and_continue(member.user, campaign, role, task.lease, population.answer_to(task))
                    holds.append((time.perf_counter() - since_lock[0] if since_lock else 0, len(since_lock)))
            jobs.run_waiting()
    seconds, statements = map(fmean, zip(*holds[WARM_UP:], strict=True))
    return {"ms": seconds * 1000, "statements": statements}


if __name__ == "__main__":
    print(json.dumps(measure(json.load(sys.stdin))))
