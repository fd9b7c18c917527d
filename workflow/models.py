from django.db import models

from marketplace import clock
from marketplace.models import Campaign


class JobRequest(models.Model):
    """A job that a campaign needs run. Many requests become one run, and a lost one is queued again."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="job_requests", db_index=False)
    job = models.CharField(max_length=100)
    queued_at = models.DateTimeField(default=clock.now)

    class Meta:
        constraints = [models.UniqueConstraint(name="job_requested_once", fields=["campaign", "job"])]


class Heartbeat(models.Model):
    """One row: when a job runner last swept."""

    beat_at = models.DateTimeField()
