from django.db import models
from django.db.models import Q

from marketplace import clock
from marketplace.models import Campaign, User


class ImportState(models.TextChoices):
    DRAFT = "draft", "Not confirmed"
    QUEUED = "queued", "Waiting"
    CHECKING = "checking"
    STORING = "storing"
    DONE = "done"
    FAILED = "failed"


RUNNING = (ImportState.CHECKING, ImportState.STORING)
UNFINISHED = (ImportState.QUEUED, *RUNNING)


class Import(models.Model):
    """One file on its way into a campaign. Every row is checked before the first is stored."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="imports")
    actor = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    name = models.CharField(max_length=255)
    size = models.BigIntegerField(default=0)
    kind = models.CharField(max_length=30)
    # A `formats.table.ReadOptions`, and the columns chosen for roles.
    options = models.JSONField(default=dict, blank=True)
    columns = models.JSONField(default=dict, blank=True)

    state = models.CharField(max_length=10, choices=ImportState, default=ImportState.DRAFT)
    # Counts the checks begun. Only the latest may stage rows, so a stalled one that wakes does no harm.
    attempt = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(default=clock.now)
    touched_at = models.DateTimeField(default=clock.now)

    rows = models.PositiveIntegerField(default=0)
    rows_stored = models.PositiveIntegerField(default=0)
    # What was new, of the import's own kind.
    added = models.PositiveIntegerField(default=0)
    # New segments, which references and existing translations can bring too, and those of them that are copies.
    segments = models.PositiveIntegerField(default=0)
    copies = models.PositiveIntegerField(default=0)
    untranslated = models.PositiveIntegerField(default=0)
    extra_columns = models.JSONField(default=list, blank=True)
    notes = models.JSONField(default=list, blank=True)
    error = models.TextField(blank=True)

    class Meta:
        constraints = [
            # What a check finds to be new must still be new when it is stored.
            models.UniqueConstraint(name="one_import_at_a_time", fields=["campaign"], condition=Q(state__in=RUNNING))
        ]


class UploadChunk(models.Model):
    """A piece of an uploaded file. It is kept here because the job may run on another node."""

    upload = models.ForeignKey(Import, models.CASCADE, related_name="chunks")
    data = models.BinaryField()


class StagedBatch(models.Model):
    """Checked rows that wait to be stored. The transaction that stores them deletes this."""

    upload = models.ForeignKey(Import, models.CASCADE, related_name="batches")
    data = models.BinaryField()
