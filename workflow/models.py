from django.db import models

from marketplace import clock
from marketplace.models import Campaign, Role, Standing
from workflow.import_models import Import, StagedBatch, UploadChunk  # noqa: F401
from workflow.reports.models import Subtotal, Tally  # noqa: F401
from workflow.trust.models import AuditItem, AuditSample, Examination, Suspicion  # noqa: F401


class JobRequest(models.Model):
    """A job that a campaign needs run. Many requests become one run, and a lost one is queued again."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="job_requests", db_index=False)
    job = models.CharField(max_length=100)
    queued_at = models.DateTimeField(default=clock.now)

    class Meta:
        constraints = [models.UniqueConstraint(name="job_requested_once", fields=["campaign", "job"])]


class Recount(models.Model):
    """A worker's votes or ballots have stopped or resumed counting, and a job has yet to mark the segments at stake."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="recounts")
    # Not unique, so that an answer which adds a row never waits for the job that holds an earlier one.
    standing = models.ForeignKey(Standing, models.CASCADE, related_name="+")
    # The id of the last vote or ballot that the job has been through.
    reached = models.BigIntegerField(default=0)


class Heartbeat(models.Model):
    """One row: when a job runner last swept."""

    beat_at = models.DateTimeField()


class Rating(models.Model):
    """How good a worker is in a role, between 0 and 1, as last learnt. See `policies.workers.Estimate`."""

    standing = models.OneToOneField(Standing, models.CASCADE, primary_key=True, related_name="rating")
    # Copied from the standing, so that an index gives the best workers first.
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    role = models.CharField(max_length=10, choices=Role)
    mean = models.FloatField()
    spread = models.FloatField()
    evidence = models.PositiveIntegerField()
    # Of a validator: how often they are right on good translations, and on bad ones.
    on_good = models.FloatField(null=True, blank=True)
    on_bad = models.FloatField(null=True, blank=True)
    # Of a translator: the member ids of two validators who keep approving their work together.
    usual_pair = models.JSONField(default=list, blank=True)

    class Meta:
        indexes = [models.Index(name="rating_best_first", fields=["campaign", "role", "-mean"])]


class Lesson(models.Model):
    """What the adaptive policy last learnt about a `cycles` campaign as a whole."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="lesson")
    # The fields of `policies.votes.chance.Crowd`.
    crowd = models.JSONField(default=dict)
    # The share of a newcomer's translations that are expected to be right.
    new_translator = models.FloatField(default=0.5)
    cases = models.PositiveIntegerField(default=0)
    learnt_at = models.DateTimeField(null=True, blank=True)
