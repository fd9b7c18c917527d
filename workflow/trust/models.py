from django.db import models

from marketplace import clock
from marketplace.models import Campaign, Member
from marketplace.models.people import new_token
from translation.models import Translation


class AuditSample(models.Model):
    """Accepted translations drawn at random, for a reviewer who needs the link and no account."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="audit_samples")
    reviewer = models.CharField(max_length=100)
    token = models.CharField(max_length=40, unique=True, default=new_token, editable=False)
    population = models.PositiveIntegerField()
    drawn_at = models.DateTimeField(default=clock.now)
    closed_at = models.DateTimeField(null=True, blank=True)


class AuditItem(models.Model):
    sample = models.ForeignKey(AuditSample, models.CASCADE, related_name="items", db_index=False)
    translation = models.ForeignKey(Translation, models.CASCADE, related_name="audit_items")
    # The order of the draw, so that an unfinished sample is still a random one.
    position = models.PositiveIntegerField()
    is_right = models.BooleanField(null=True, blank=True)
    note = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="audit_position_once", fields=["sample", "position"])]


class Suspicion(models.Model):
    """A sign of fraud in one worker's answers. See `validation.suspicion`."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="suspicions")
    member = models.ForeignKey(Member, models.CASCADE, related_name="suspicions", db_index=False)
    sign = models.CharField(max_length=20)
    summary = models.TextField()
    segment_ids = models.JSONField(default=list, blank=True)
    found_at = models.DateTimeField(default=clock.now)
    dismissed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="suspicion_once", fields=["member", "sign"])]


class Examination(models.Model):
    """When a campaign's answers were last searched for signs of fraud."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="examination")
    examined_at = models.DateTimeField()
