from django.core.validators import RegexValidator
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Lower

from marketplace import clock
from marketplace.models.campaigns import PRICE_RANGE, Campaign, Role, between
from marketplace.models.people import Invitation, Member, new_token

code_alone = RegexValidator(r"^[A-Za-z0-9_-]+\Z", "Enter the code alone, such as C1A2B3C4.")


class Study(models.Model):
    """A study on Prolific, which sends people here for a set amount of work."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="studies")
    # Participants join through it, and revoking it closes the study. They never see its token.
    invitation = models.OneToOneField(Invitation, models.CASCADE, related_name="study")
    key = models.CharField(max_length=40, unique=True, default=new_token, editable=False)
    name = models.CharField(max_length=80)
    role = models.CharField(max_length=10, choices=Role)
    tasks = models.PositiveIntegerField(validators=between(1, 10_000), help_text="Answers after the quiz.")
    places = models.PositiveIntegerField(
        validators=between(1, 100_000), help_text="Those who were screened out or left take no place."
    )
    reward = models.BigIntegerField(validators=PRICE_RANGE)
    screened_out_reward = models.BigIntegerField(default=0, validators=PRICE_RANGE)
    completion_code = models.CharField(max_length=64, validators=[code_alone])
    screened_out_code = models.CharField(max_length=64, validators=[code_alone])
    created_at = models.DateTimeField(default=clock.now, editable=False)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="study_codes_differ",
                condition=~Q(completion_code=F("screened_out_code")),
                violation_error_message="Those who are screened out need a code of their own.",
            )
        ]

    @property
    def is_open(self) -> bool:
        return not self.invitation.revoked_at


class Outcome(models.TextChoices):
    WORKING = "working"
    COMPLETED = "completed"
    SCREENED_OUT = "screened_out", "Screened out"
    # Returned, timed out or rejected on Prolific, which then pays no reward.
    LEFT = "left"


class Participation(models.Model):
    study = models.ForeignKey(Study, models.PROTECT, related_name="participations")
    member = models.ForeignKey(Member, models.PROTECT, related_name="participations")
    # PROLIFIC_PID, STUDY_ID and SESSION_ID, as the link gave them. Erasure empties them.
    prolific_pid = models.CharField(max_length=64, blank=True)
    prolific_study = models.CharField(max_length=64, blank=True)
    prolific_session = models.CharField(max_length=64, blank=True)
    # The hash of a random value that only the participant's consent page held: see `workflow.pay.studies.enter`.
    ticket_digest = models.CharField(max_length=64, blank=True, editable=False)

    outcome = models.CharField(max_length=12, choices=Outcome, default=Outcome.WORKING)
    # What Prolific pays for the outcome, and how much of that settles earnings.
    reward = models.BigIntegerField(default=0)
    credited = models.BigIntegerField(default=0)
    started_at = models.DateTimeField(default=clock.now)
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "study", Lower("prolific_pid"), name="takes_part_once", condition=~Q(prolific_pid="")
            ),
            models.UniqueConstraint(name="one_study_at_a_time", fields=["member"], condition=Q(outcome="working")),
            models.CheckConstraint(
                name="credit_within_reward", condition=Q(credited__gte=0, credited__lte=F("reward"))
            ),
        ]
