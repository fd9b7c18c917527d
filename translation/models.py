from django.db import models
from django.db.models import Q

from marketplace import clock
from marketplace.models import Lease, Member, Segment


class TranslationStatus(models.TextChoices):
    PENDING = "pending"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


class Origin(models.TextChoices):
    WORKER = "worker"
    POST_EDITED = "post-edited"
    IMPORTED = "imported"
    ADMIN = "admin"


class Translation(models.Model):
    segment = models.ForeignKey(Segment, models.CASCADE, related_name="translations", db_index=False)
    member = models.ForeignKey(
        Member, models.PROTECT, null=True, blank=True, related_name="translations", db_index=False
    )
    lease = models.OneToOneField(Lease, models.PROTECT, null=True, blank=True, related_name="translation")
    origin = models.CharField(max_length=12, choices=Origin, default=Origin.WORKER)
    text = models.TextField()
    # Its place among the segment's translations, from 1.
    cycle = models.PositiveSmallIntegerField()
    failed_checks = models.JSONField(default=list, blank=True)
    # The share of the text that was pasted, where the worker's browser reported it.
    pasted_share = models.FloatField(null=True, blank=True)
    created_at = models.DateTimeField(default=clock.now)

    status = models.CharField(max_length=10, choices=TranslationStatus, default=TranslationStatus.PENDING)
    # The admin set the status, and votes no longer change it.
    ruled = models.BooleanField(default=False)
    # The segment's text. It stays so while an accepted segment is decided again.
    chosen = models.BooleanField(default=False)
    confidence = models.FloatField(null=True, blank=True)
    # What its acceptance fell short in: values of `policies.votes.decision.Caveat`, with spaces between.
    caveats = models.CharField(max_length=100, blank=True, db_default="", default="")
    score = models.FloatField(null=True, blank=True)
    explanation = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="cycle_once", fields=["segment", "cycle"]),
            models.UniqueConstraint(name="one_chosen_translation", fields=["segment"], condition=Q(chosen=True)),
            models.CheckConstraint(name="translation_not_empty", condition=~Q(text="")),
        ]
        indexes = [models.Index(name="translation_by_member", fields=["member", "id"])]


class Reference(models.Model):
    """A professional translation, for calibration. Workers never see it."""

    segment = models.ForeignKey(Segment, models.CASCADE, related_name="references")
    text = models.TextField()


class MachineTranslation(models.Model):
    """A draft to post-edit, or, where machine translation is forbidden, what pasted work is compared with."""

    segment = models.ForeignKey(Segment, models.CASCADE, related_name="machine_translations")
    text = models.TextField()
