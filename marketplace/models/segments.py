from django.db import models
from django.db.models import Q

from marketplace.models.campaigns import Campaign


class SegmentStatus(models.TextChoices):
    WAITING = "waiting", "Not started"
    READY = "ready", "Has imported translations"
    TRANSLATING = "translating"
    VALIDATING = "validating"
    SCORING = "scoring"
    RANKING = "ranking"
    ACCEPTED = "accepted"
    STUCK = "stuck", "Needs the admin"
    DROPPED = "dropped"
    COPY = "copy", "Repeats another segment"


class Shortfall(models.TextChoices):
    TRANSLATORS = "translators", "No other translator came."
    MONEY = "money", "The budget allowed no more."


UNSTARTED = (SegmentStatus.WAITING, SegmentStatus.READY)
UNDER_WAY = (SegmentStatus.TRANSLATING, SegmentStatus.VALIDATING, SegmentStatus.SCORING, SegmentStatus.RANKING)


class Segment(models.Model):
    """One imported row. A row that repeats an earlier source is a copy, and takes its original's result."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="segments", db_index=False)
    external_id = models.CharField(max_length=200)
    source = models.TextField()
    context = models.TextField(blank=True)
    document = models.CharField(max_length=200, blank=True)
    extra = models.JSONField(default=dict, blank=True)
    # From `marketplace.text.fingerprint`: equal for sources that need only one translation.
    fingerprint = models.BigIntegerField()
    original = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="copies", db_index=False)

    status = models.CharField(max_length=12, choices=SegmentStatus, default=SegmentStatus.WAITING)
    explanation = models.TextField(blank=True)
    # A job has yet to look at it again.
    pending = models.BooleanField(default=False)
    # It lost votes that it relied on, so its tasks come first.
    urgent = models.BooleanField(default=False)
    # Bought in full and first, for the quality model to learn from.
    calibration = models.BooleanField(default=False, db_default=False)
    # What it ran short of, if it had to make do with fewer translations than it wanted.
    shortfall = models.CharField(max_length=12, choices=Shortfall, blank=True, db_default="", default="")
    # Accepted on thin grounds, or stuck, for lack of people. Someone new takes it further.
    wants_people = models.BooleanField(default=False, db_default=False)
    # Cycles used up before the admin last reopened it.
    cycles_forgiven = models.PositiveSmallIntegerField(default=0)
    settled_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="segment_id_once", fields=["campaign", "external_id"]),
            models.CheckConstraint(
                name="only_copies_have_originals",
                condition=Q(status=SegmentStatus.COPY, original__isnull=False)
                | (~Q(status=SegmentStatus.COPY) & Q(original__isnull=True)),
            ),
        ]
        indexes = [
            models.Index(name="segment_in_order", fields=["campaign", "id"]),
            models.Index(name="segment_by_status", fields=["campaign", "status", "id"]),
            models.Index(name="segment_by_fingerprint", fields=["fingerprint", "campaign"], condition=Q(original=None)),
            models.Index(name="segment_pending", fields=["campaign", "id"], condition=Q(pending=True)),
            models.Index(
                name="segment_calibration", fields=["campaign", "status", "id"], condition=Q(calibration=True)
            ),
            models.Index(
                name="segment_wants_people", fields=["campaign", "status", "id"], condition=Q(wants_people=True)
            ),
            models.Index(name="segment_copies", fields=["original"], condition=Q(original__isnull=False)),
        ]
