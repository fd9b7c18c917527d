import uuid

from django.db import models
from django.db.models import Q

from marketplace import clock
from marketplace.models.campaigns import Campaign, Role
from marketplace.models.gold import GoldUnit
from marketplace.models.people import Member
from marketplace.models.segments import Segment


class TaskState(models.TextChoices):
    OPEN = "open"
    HELD = "held"
    DONE = "done"
    # No longer wanted. Someone who already holds it may still answer, and is paid.
    CANCELLED = "cancelled"


class Task(models.Model):
    """One wanted answer. Tasks with the same segment, role and subject ask the same question."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="tasks", db_index=False)
    segment = models.ForeignKey(Segment, models.CASCADE, related_name="tasks")
    role = models.CharField(max_length=10, choices=Role)
    # Opaque here: a vote's translation, a translation's cycle.
    subject = models.BigIntegerField(default=0)
    # Whose work is being judged, and who therefore may not take the task.
    author = models.ForeignKey(Member, models.PROTECT, null=True, blank=True, related_name="+", db_index=False)
    state = models.CharField(max_length=10, choices=TaskState, default=TaskState.OPEN)
    created_at = models.DateTimeField(default=clock.now)
    queued_at = models.DateTimeField()

    class Meta:
        indexes = [
            models.Index(name="task_queue", fields=["campaign", "role", "queued_at", "id"], condition=Q(state="open"))
        ]


class LeaseKind(models.TextChoices):
    TASK = "task"
    GOLD = "gold", "Hidden gold"
    # Holds the pay for a whole quiz, whose questions are leases of their own with no price.
    QUIZ = "quiz"
    QUESTION = "question", "Quiz question"


class LeaseState(models.TextChoices):
    HELD = "held"
    ANSWERED = "answered"
    SKIPPED = "skipped"
    RELEASED = "released"


class Lease(models.Model):
    # The only id that a worker sees. It is random, so gold and real work look alike.
    token = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="leases", db_index=False)
    member = models.ForeignKey(Member, models.PROTECT, related_name="leases", db_index=False)
    role = models.CharField(max_length=10, choices=Role)
    kind = models.CharField(max_length=10, choices=LeaseKind)
    state = models.CharField(max_length=10, choices=LeaseState, default=LeaseState.HELD)
    price = models.BigIntegerField()

    task = models.ForeignKey(Task, models.PROTECT, null=True, blank=True, related_name="leases", db_index=False)
    # Copied from the task, so that a constraint can forbid answering one question twice.
    segment = models.ForeignKey(Segment, models.PROTECT, null=True, blank=True, related_name="leases", db_index=False)
    subject = models.BigIntegerField(default=0)
    gold = models.ForeignKey(GoldUnit, models.PROTECT, null=True, blank=True, related_name="leases", db_index=False)

    taken_at = models.DateTimeField(default=clock.now)
    # Empty for a quiz question, which waits for the worker: leaving is no way to dodge it.
    expires_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    # Time with the page in view, as the worker's browser reports it.
    active_seconds = models.FloatField(null=True, blank=True)
    # The reply to the first submit, which a repeated one gets again.
    receipt = models.JSONField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="task_has_one_holder", fields=["task"], condition=Q(state__in=["held", "answered"])
            ),
            models.UniqueConstraint(
                name="one_lease_at_a_time", fields=["member", "role", "kind"], condition=Q(state="held")
            ),
            models.UniqueConstraint(
                name="question_answered_once",
                fields=["segment", "member", "role", "subject"],
                condition=Q(state="answered"),
            ),
            models.UniqueConstraint(name="gold_shown_once", fields=["member", "gold"], condition=Q(gold__isnull=False)),
            models.CheckConstraint(name="lease_price_not_negative", condition=Q(price__gte=0)),
            models.CheckConstraint(
                name="only_task_leases_have_tasks",
                condition=Q(kind="task", task__isnull=False, segment__isnull=False)
                | (~Q(kind="task") & Q(task__isnull=True, segment__isnull=True)),
            ),
        ]
        indexes = [
            models.Index(name="lease_by_segment", fields=["segment", "member"]),
            models.Index(name="lease_by_member", fields=["member", "id"]),
            models.Index(name="lease_held", fields=["campaign", "expires_at"], condition=Q(state="held")),
        ]


class Flag(models.Model):
    """A worker's report that something is wrong with what a lease showed."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="flags")
    lease = models.OneToOneField(Lease, models.PROTECT, related_name="flag")
    reason = models.TextField()
    created_at = models.DateTimeField(default=clock.now)
    closed_at = models.DateTimeField(null=True, blank=True)
