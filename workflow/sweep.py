"""Once a minute, find what a crash left undone, and do what depends on the time."""

from django_q.models import Schedule
from django_q.tasks import async_task

from marketplace import leases
from marketplace.models import Campaign, CampaignStatus
from marketplace.transactions import transactional
from workflow import deciding, importing, jobs, staffing
from workflow.quality import background
from workflow.reports import tallies
from workflow.trust import fraud


def sweep() -> None:
    jobs.beat()
    jobs.requeue_lost()
    importing.sweep()
    look_for_work_due()


def look_for_work_due() -> None:
    """The part that moves campaigns on, which a simulation runs too."""
    fraud.request_due()
    for campaign in Campaign.objects.filter(status__in=[CampaignStatus.PILOT, CampaignStatus.RUNNING]):
        transactional(leases.release_expired)(campaign)
        jobs.request(staffing.review, campaign.pk)
        jobs.request(background.tend, campaign.pk)
    for campaign in deciding.unsettled_campaigns():
        jobs.request(deciding.decide_pending, campaign.pk)
    tallies.catch_up()


def schedule() -> None:
    """Called as a job runner starts. The first sweep does not wait for the scheduler's tick."""
    every_minute = {"func": f"{__name__}.sweep", "schedule_type": Schedule.MINUTES, "minutes": 1, "repeats": -1}
    # A fixed key, because names are not unique and several nodes may start at once.
    Schedule.objects.update_or_create(pk=1, defaults={"name": "sweep", **every_minute})
    async_task(sweep)
