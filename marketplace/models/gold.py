from django.db import models

from marketplace import clock
from marketplace.models.campaigns import Campaign, Role
from marketplace.models.people import Member
from marketplace.models.segments import Segment


class GoldKind(models.TextChoices):
    PAIR = "pair", "Is this translation right?"
    CONTROL = "control", "Which translation is best?"
    # Made by the platform for one asking: a decoy, whose answer is no, or a surely accepted translation.
    GENERATED = "generated", "Is this translation right? (made by the platform)"


# Roles that share a kind share one quiz and one record, so nobody sits the same test twice.
GOLD_FOR_ROLE: dict[str, GoldKind] = {
    Role.TRANSLATOR: GoldKind.PAIR,
    Role.VALIDATOR: GoldKind.PAIR,
    Role.RANKER: GoldKind.CONTROL,
}


# The kinds whose answers go on the record of each.
KINDS_ON_RECORD = {GoldKind.PAIR: (GoldKind.PAIR, GoldKind.GENERATED), GoldKind.CONTROL: (GoldKind.CONTROL,)}


class GoldState(models.TextChoices):
    PROPOSED = "proposed"
    ACTIVE = "active"
    RETIRED = "retired"


class GoldUnitQuerySet(models.QuerySet["GoldUnit"]):
    def curated(self) -> "GoldUnitQuerySet":
        """The gold that an admin looks after. Generated units have no end, and never touch the corpus."""
        return self.filter(kind__in=[GoldKind.PAIR, GoldKind.CONTROL])


class GoldUnit(models.Model):
    """A question with a known answer.

    A pair has one candidate and the answer "yes" or "no". A control has several, and its answer
    is the index of the good one.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="gold_units", db_index=False)
    kind = models.CharField(max_length=10, choices=GoldKind, default=GoldKind.PAIR)
    state = models.CharField(max_length=10, choices=GoldState, default=GoldState.ACTIVE)
    source = models.TextField()
    context = models.TextField(blank=True)
    candidates = models.JSONField()
    answer = models.CharField(max_length=10)
    reason = models.TextField(blank=True, help_text="What a worker reads after a miss.")
    # Of the source and candidates, so that a question is stored once.
    fingerprint = models.BigIntegerField(editable=False)
    # The segment with this source. Whoever has met it is not asked.
    segment = models.ForeignKey(Segment, models.SET_NULL, null=True, blank=True, related_name="gold_units")
    # The site made it from a right translation of that segment, so even a wrong one shows most of that text.
    was_proposed = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=clock.now)

    objects = GoldUnitQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(name="gold_once", fields=["campaign", "kind", "fingerprint"])]


class GoldAnswer(models.Model):
    """Whether it is right is never stored, so correcting the unit corrects every answer to it."""

    member = models.ForeignKey(Member, models.PROTECT, related_name="gold_answers", db_index=False)
    gold = models.ForeignKey(GoldUnit, models.PROTECT, related_name="answers")
    lease = models.OneToOneField("marketplace.Lease", models.PROTECT, related_name="gold_answer")
    given = models.CharField(max_length=10)
    in_quiz = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=clock.now)

    contested_at = models.DateTimeField(null=True, blank=True)
    contest_reason = models.TextField(blank=True)
    contest_closed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="gold_answered_once", fields=["member", "gold"])]
        indexes = [
            models.Index(
                name="open_contests",
                fields=["contested_at"],
                condition=models.Q(contested_at__isnull=False, contest_closed_at=None),
            )
        ]
