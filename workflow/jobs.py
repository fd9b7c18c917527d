"""Running a campaign's jobs on django-q2. A job takes a campaign's id, and is safe to repeat."""

import time
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils.module_loading import import_string
from django_q.tasks import async_task

from marketplace import clock, compiled
from workflow.models import Heartbeat, JobRequest

Job = Callable[[int], None]

# Well inside the cluster's timeout, and short enough that one campaign does not hold up the rest.
TURN_SECONDS = 30
# Seconds for a job with a step that cannot be cut into turns. If the queue delivers it again meanwhile, that run finds
# the step taken.
LONG_JOBS = {"workflow.importing.running.run_imports": 3_600}
LOST_AFTER = timedelta(minutes=1)
RUNNER_DOWN_AFTER = timedelta(minutes=3)


def request(job: Job, campaign_id: int) -> None:
    """Have the job run after this transaction commits, unless a run is already waiting."""
    name = f"{job.__module__}.{job.__name__}"
    with transaction.atomic(savepoint=False):
        # The write locks the waiting request, so its run cannot start before our changes are visible.
        if _touch(campaign_id, name):
            return
        # One statement, since another request can appear, and its run can delete it, between any two.
        JobRequest.objects.bulk_create(
            [JobRequest(campaign_id=campaign_id, job=name)],
            update_conflicts=True,
            unique_fields=["campaign", "job"],
            update_fields=["queued_at"],
        )
        _enqueue(name, campaign_id)


def _enqueue(name: str, campaign_id: int) -> None:
    async_task(run, name, campaign_id, timeout=LONG_JOBS.get(name, settings.Q_CLUSTER["timeout"]))


@compiled.update
def _touch(campaign_id: int, name: str) -> compiled.Update:
    return JobRequest.objects.filter(campaign=campaign_id, job=name), {"job": F("job")}


def run(name: str, campaign_id: int) -> None:
    # Deleted first, so that a request made during the run gets a run of its own.
    if JobRequest.objects.filter(campaign=campaign_id, job=name).delete()[0]:
        import_string(name)(campaign_id)


def turns(job: Job, campaign_id: int) -> Iterator[None]:
    """Loop over this, a batch a turn. When the time is up, the job is requested again."""
    end = time.monotonic() + TURN_SECONDS
    while time.monotonic() < end:
        yield
    request(job, campaign_id)


def run_waiting() -> None:
    """Run every requested job in this process, for a simulation or a command that has no cluster."""
    while waiting := JobRequest.objects.order_by("pk").values_list("job", "campaign").first():
        run(*waiting)


def requeue_lost() -> None:
    for lost in JobRequest.objects.filter(queued_at__lt=clock.now() - LOST_AFTER):
        JobRequest.objects.filter(pk=lost.pk).update(queued_at=clock.now())
        _enqueue(lost.job, lost.campaign_id)


def beat() -> None:
    Heartbeat.objects.update_or_create(pk=1, defaults={"beat_at": clock.now()})


def last_beat() -> datetime | None:
    return Heartbeat.objects.values_list("beat_at", flat=True).first()


def runner_is_up() -> bool:
    beat_at = last_beat()
    return beat_at is not None and clock.now() - beat_at < RUNNER_DOWN_AFTER
