"""One run of `benchmarks.pages`, on the environment's empty database. Reads the number of segments, and prints JSON."""

import json
import logging
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from benchmarks.loads import population  # isort: skip (it starts Django)
from django.conf import settings
from django.core.cache import caches
from django.db import connection, transaction
from django.db.models import Count

from crowdplatform import schema
from marketplace import clock, leases
from marketplace.models import UNDER_WAY, UNSTARTED, Budget, Campaign, LeaseState, Role, SegmentStatus
from tests.crowdplatform.access import OWNER, SUSPENDED, WORKER, rule_for
from tests.crowdplatform.test_access import Site, routes
from tests.world import NO_GOLD, add_gold
from validation.votes import NO
from workflow import audit, bulk_rulings, campaigns, deciding, gold, jobs, staffing, sweep, workers
from workflow.quality import background
from workflow.reports import tallies
from workflow.trust import audits, fraud, proposals

WORKERS, TRANSLATORS, FINISHED = 16, 4, 0.9
CONSOLE, API = "console/<int:campaign_id>/", "api/v1/campaigns/<id:campaign>/"
STATUSES = ["accepted", "stuck", "warned", "unreachable", "caveats", "flagged"]
SEGMENT_FILTERS = [*(f"status={status}" for status in STATUSES), "worker={worker}"]
QUERIES = {
    CONSOLE + "segments/": ["q=the", "q=zebra", "before=999999999", *SEGMENT_FILTERS],
    API + "segments/": ["text=zebra", "limit=1000", *SEGMENT_FILTERS],
    API + "translations/": ["status=pending", "worker={worker}", "unlabelled=true"],
}

Chores = Iterator[tuple[str, Callable[[], object]]]


def build(segments: int) -> Site:
    """The access test's campaign, which has one of everything, grown. Its worker is now a prolific one."""
    schema.migrate()
    site = Site()
    site.own_campaign.delete()
    leases.release(list(site.campaign.leases.filter(state=LeaseState.HELD)))
    bulk_rulings.apply("drop", site.campaign.segments.filter(status__in=[*UNSTARTED, *UNDER_WAY]))
    this = Campaign.objects.filter(pk=site.campaign.pk)
    this.update(policy=Campaign().policy, votes_wanted=Campaign().votes_wanted, head_start_minutes=0, **NO_GOLD)
    Budget.objects.filter(pk=site.campaign.pk).update(total=10**13)
    site.campaign = campaign = this.get()
    # It is only a stand-in, which no job could load.
    campaign.quality_models.all().delete()
    crowd = population.hire(campaign, WORKERS, TRANSLATORS)
    done = population.finish(campaign, crowd, wanted_segments=round(segments * FINISHED))
    population.add_segments(campaign, segments - done)
    add_gold(campaign, population.GOLD_UNITS)
    # What the sweep would have done on the way.
    with clock.virtual(clock.now() + tallies.SETTLED_AFTER):
        while tallies.sum_batch():
            pass
    credentials = population.credentials(crowd[0])
    site.credentials[WORKER] = credentials["session"], credentials["token"]
    site.values |= dict.fromkeys(["worker", "member_id"], crowd[0].member.pk)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
    return site


def visits(site: Site) -> Chores:
    """Every route that answers a GET, as the busiest visitor who may see it."""

    def visit(who: str, address: str) -> int:
        caches["local"].clear()
        return site.send(who, "get", address)[0].status_code

    for route in routes():
        if who := next((who for who in (WORKER, OWNER, SUSPENDED) if who in rule_for(route)), None):
            for query in ["", *(f"?{query}" for query in QUERIES.get(route, []))]:
                address = site.address(route) + query.format(**site.values)
                # This first visit also loads the page's code and templates.
                status = visit(who, address)
                assert status != 500, address
                if status == 200:
                    yield f"/{route}{query}", partial(visit, who, address)


def pass_audit() -> None:
    """One that finds faults stops early, and would seem quick."""
    assert audit.faults() == []


def chores(campaign: Campaign) -> Chores:
    admin = campaign.managers.first()
    busiest = campaign.standings.filter(role=Role.VALIDATOR).alias(cast=Count("votes")).order_by("-cast")[0]
    unit = campaign.gold_units.exclude(answer=NO).alias(asked=Count("answers")).order_by("-asked")[0]
    accepted = campaign.segments.filter(status=SegmentStatus.ACCEPTED)
    yield "command: audit", pass_audit
    yield "job: sweep", sweep.sweep
    yield "job: review who is at hand", partial(staffing.review, campaign.pk)
    yield "job: tend the model", partial(background.tend, campaign.pk)
    yield "job: look for fraud", partial(fraud.examine, campaign.pk)
    yield "action: draw an audit sample", partial(audits.draw, campaign, "Reviewer", audits.ENOUGH, admin)
    yield "action: propose gold", partial(proposals.propose, campaign, actor=admin)
    yield "action: correct a gold unit", partial(gold.correct, unit, NO, "", admin)
    for ruling in ("reopen", "accept", "drop"):
        found = accepted if ruling != "accept" else campaign.segments.all()
        yield f"action: {ruling} {bulk_rulings.LIMIT} segments", partial(bulk_rulings.apply, ruling, found, admin)
    yield "action: change the policy", partial(campaigns.change, campaign, admin, policy="fixed")
    yield "action: stop waiting for the busiest validator", partial(workers.stop_waiting_for, busiest.member, admin)
    yield "action: move the busiest validator into the team", partial(workers.set_team, busiest.member, True, admin)
    yield "action: suspend the busiest validator", partial(workers.suspend, busiest, admin)
    jobs.TURN_SECONDS = 2
    yield "job: decide again, for a turn of 2 s", partial(deciding.decide_pending, campaign.pk)


def timed(chore: Callable[[], object]) -> tuple[float, float]:
    """The milliseconds that it takes, and those of its longest write transaction."""
    locks, began = [0.0], []

    def note_lock(execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        if began or not (connection.in_atomic_block or sql.startswith(("INSERT", "UPDATE", "DELETE"))):
            return execute(sql, *arguments)
        began.append(time.perf_counter())
        result = execute(sql, *arguments)
        transaction.on_commit(lambda: locks.append(time.perf_counter() - began.pop()))
        return result

    start = time.perf_counter()
    with connection.execute_wrapper(note_lock):
        chore()
    return 1000 * (time.perf_counter() - start), 1000 * max(locks)


if __name__ == "__main__":
    logging.getLogger("django.request").setLevel(logging.ERROR)
    settings.ALLOWED_HOSTS = ["testserver"]
    site = build(json.load(sys.stdin))
    jobs.beat()
    size = {"segments": site.campaign.segments.count(), "answers": site.campaign.ledger.count()}
    times = {name: timed(chore) for found in (visits(site), chores(site.campaign)) for name, chore in found}
    print(json.dumps({**size, "times": times}))
