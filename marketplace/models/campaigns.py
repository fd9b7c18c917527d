import secrets
from typing import Any

from django.contrib.auth.models import AbstractUser, AnonymousUser
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from marketplace import clock
from marketplace.amounts import MILLION


class User(AbstractUser):
    """An account. Those with `is_staff` are admins, who may create campaigns."""

    # A random mark of the browser in which the account was made. See `Member.voter`.
    browser = models.CharField(max_length=32, blank=True, db_default="", default="", editable=False)


class Role(models.TextChoices):
    TRANSLATOR = "translator", _("Translator")
    VALIDATOR = "validator", _("Validator")
    RANKER = "ranker", _("Ranker")


class Method(models.TextChoices):
    CYCLES = "cycles", "Cycles: translate, validate, repeat"
    BEST_OF = "best-of", "Best-of: buy several translations, keep the best"


class Policy(models.TextChoices):
    ADAPTIVE = "adaptive", "Adaptive"
    FIXED = "fixed", "Fixed"
    THRESHOLD = "threshold", "Threshold"


class Estimator(models.TextChoices):
    LINEAR = "linear", "Linear regression"
    TREE = "tree", "Regression tree"
    MERT = "mert", "MERT"


class CampaignStatus(models.TextChoices):
    DRAFT = "draft"
    PILOT = "pilot"
    RUNNING = "running"
    PAUSED = "paused"


class MachineTranslationRule(models.TextChoices):
    FORBIDDEN = "forbidden", "Machine translation is forbidden"
    POST_EDIT = "post-edit", "Workers correct a supplied draft"


language_tag = RegexValidator(r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}\Z", "Use a language code such as es, ta or pt-BR.")


def between(lowest: float, highest: float) -> list[Any]:
    return [MinValueValidator(lowest), MaxValueValidator(highest)]


def new_seed() -> str:
    return secrets.token_hex(16)


PRICE_RANGE = between(0, 10**6 * MILLION)


class CampaignQuerySet(models.QuerySet["Campaign"]):
    def managed_by(self, user: User | AnonymousUser) -> "CampaignQuerySet":
        return self.filter(managers=user) if isinstance(user, User) else self.none()


class Campaign(models.Model):
    """Settings only. What changes with every answer lives in `Budget`, where no form can overwrite it."""

    name = models.CharField(max_length=100, unique=True)
    managers = models.ManyToManyField(User, related_name="managed_campaigns", blank=True)
    status = models.CharField(max_length=10, choices=CampaignStatus, default=CampaignStatus.DRAFT)
    method = models.CharField(max_length=10, choices=Method, default=Method.CYCLES)
    policy = models.CharField(max_length=10, choices=Policy, default=Policy.ADAPTIVE)

    source_language = models.CharField(max_length=35, validators=[language_tag])
    source_name = models.CharField(max_length=60)
    source_rtl = models.BooleanField(default=False)
    target_language = models.CharField(max_length=35, validators=[language_tag])
    target_name = models.CharField(max_length=60)
    target_rtl = models.BooleanField(default=False)

    instructions = models.TextField(blank=True, max_length=10_000)
    consent_text = models.TextField(blank=True, max_length=20_000, help_text="Shown after the platform's own terms.")
    licence = models.CharField(max_length=100, default="CC-BY-4.0")
    machine_translation = models.CharField(
        max_length=10, choices=MachineTranslationRule, default=MachineTranslationRule.FORBIDDEN
    )
    # Role to ISO 3166 codes. A role that is absent or has none is open to all.
    countries = models.JSONField(default=dict, blank=True)
    # Whom the console's new invitations are for, unless the admin says otherwise.
    invites_team = models.BooleanField(default=False)
    context_matters = models.BooleanField(default=False)
    # False while only gold or only segments have context, which would tell them apart.
    judges_see_context = models.BooleanField(default=False, editable=False)

    currency = models.CharField(max_length=3, default="USD")
    translation_price = models.BigIntegerField(default=100_000, validators=PRICE_RANGE)
    vote_price = models.BigIntegerField(default=20_000, validators=PRICE_RANGE)
    ballot_price = models.BigIntegerField(default=40_000, validators=PRICE_RANGE)
    hourly_floor = models.BigIntegerField(default=0, validators=PRICE_RANGE)

    votes_wanted = models.PositiveSmallIntegerField(default=5, validators=between(1, 25))
    accept_above_percent = models.PositiveSmallIntegerField(default=80, validators=between(50, 99))
    max_cycles = models.PositiveSmallIntegerField(default=12, validators=between(1, 50))
    precision_wanted = models.FloatField(default=0.9, validators=between(0.5, 0.999))
    head_start_minutes = models.PositiveSmallIntegerField(default=30, validators=between(0, 24 * 60))
    max_translations = models.PositiveSmallIntegerField(default=4, validators=between(1, 4))
    max_share_percent = models.PositiveSmallIntegerField(default=100, validators=between(1, 100))

    estimator = models.CharField(max_length=10, choices=Estimator, default=Estimator.LINEAR)
    delta = models.FloatField(
        default=0.95,
        validators=between(0.5, 1),
        help_text="Under the threshold policy, the share of the quality of buying every translation to keep.",
    )
    per_item = models.FloatField(
        "translations a segment",
        default=1.6,
        validators=between(1, 4),
        help_text="Under the adaptive policy, the average to aim for. It is lowered to what the budget can pay.",
    )
    calibration_size = models.PositiveSmallIntegerField(
        default=100,
        validators=between(20, 2000),
        help_text="Segments bought in full for the model to learn from. Rankers label those without a reference.",
    )
    ballots_wanted = models.PositiveSmallIntegerField(default=5, validators=between(1, 25))
    full_ordering = models.BooleanField(default=False, help_text="Rankers order all translations, not only the best.")
    rank_every_segment = models.BooleanField(default=False, help_text="Buy ballots beyond the calibration segments.")
    keep_top_percent = models.PositiveSmallIntegerField(
        default=100, validators=between(1, 100), help_text="The share of ranked translators who go on getting work."
    )
    first_k = models.PositiveSmallIntegerField(
        default=20, validators=between(3, 100), help_text="Translations by which a translator is ranked."
    )
    patience_hours = models.PositiveSmallIntegerField(
        default=24,
        validators=between(0, 24 * 90),
        help_text="How long a segment waits for another worker before it makes do with what it has.",
    )

    quiz_size = models.PositiveSmallIntegerField(default=10, validators=between(0, 50))
    tolerated_miss_percent = models.PositiveSmallIntegerField(default=20, validators=between(0, 45))
    vote_gold_percent = models.PositiveSmallIntegerField(default=10, validators=between(0, 100))
    translation_gold_percent = models.PositiveSmallIntegerField(default=20, validators=between(0, 100))
    pilot_size = models.PositiveSmallIntegerField(default=50, validators=between(1, 500))
    lease_minutes = models.PositiveSmallIntegerField(default=20, validators=between(1, 24 * 60))
    presence_minutes = models.PositiveSmallIntegerField(default=30, validators=between(1, 14 * 24 * 60))

    # Secret: it decides when gold is due.
    seed = models.CharField(max_length=32, default=new_seed, editable=False)
    created_at = models.DateTimeField(default=clock.now, editable=False)
    launched_at = models.DateTimeField(null=True, blank=True, editable=False)
    # When a task last jumped the queue, which voids every worker's bookmark in it.
    requeued_at = models.DateTimeField(default=clock.now, editable=False)

    objects = CampaignQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="threshold_needs_best_of",
                condition=~Q(policy=Policy.THRESHOLD) | Q(method=Method.BEST_OF),
                violation_error_message="The threshold policy goes with the best-of method only.",
            ),
            models.CheckConstraint(
                name="prices_not_negative",
                condition=Q(translation_price__gte=0, vote_price__gte=0, ballot_price__gte=0),
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def price_for(self, role: str) -> int:
        if role == Role.TRANSLATOR:
            return self.translation_price
        return self.gold_price_for(role)

    def gold_price_for(self, role: str) -> int:
        """Gold pays as the work that it resembles; a translator's pair is a vote."""
        return self.ballot_price if role == Role.RANKER else self.vote_price


class GlossaryTerm(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="glossary")
    source = models.CharField(max_length=200)
    target = models.CharField(max_length=200)
    note = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="term_once", fields=["campaign", "source", "target"])]
