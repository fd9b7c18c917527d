import secrets

from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from marketplace import clock
from marketplace.models.campaigns import Campaign, Role, User


def new_token() -> str:
    return secrets.token_urlsafe(24)


def new_pseudonym() -> str:
    return f"w{secrets.token_hex(5)}"


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def open(self) -> "InvitationQuerySet":
        return self.filter(Q(places=None) | Q(uses__lt=F("places")), revoked_at=None)


class Invitation(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invitations")
    token = models.CharField(max_length=40, unique=True, default=new_token, editable=False)
    label = models.CharField(max_length=100, blank=True)
    roles = models.JSONField()
    team = models.BooleanField(default=False, help_text="Those who join by it are people whom the admin vouches for.")
    places = models.PositiveIntegerField(null=True, blank=True, help_text="How many people may use it; empty for any.")
    uses = models.PositiveIntegerField(default=0, editable=False)
    created_at = models.DateTimeField(default=clock.now)
    revoked_at = models.DateTimeField(null=True, blank=True)

    objects = InvitationQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(name="uses_within_places", condition=Q(places=None) | Q(uses__lte=F("places")))
        ]

    @property
    def is_full(self) -> bool:
        return self.places is not None and self.uses >= self.places


class Member(models.Model):
    """A worker in one campaign. Work and pay point here, so they outlast the account."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members", db_index=False)
    # Empty for an erased account, and for the author of imported work.
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="memberships")
    pseudonym = models.CharField(max_length=20, default=new_pseudonym)
    external_id = models.CharField(max_length=200, blank=True, help_text="The worker's id in imported work.")
    invitation = models.ForeignKey(Invitation, models.SET_NULL, null=True, blank=True, related_name="members")
    team = models.BooleanField(default=False, help_text="The admin vouches for them. Everyone else is a stranger.")
    # Strangers whose accounts were made in one browser all have the first one's id here, and count as one voter.
    voter = models.BigIntegerField(null=True, blank=True, editable=False)
    # Joining is consenting; the terms are kept as they stood, since the admin may edit them.
    joined_at = models.DateTimeField(default=clock.now)
    agreed_terms = models.JSONField(default=dict, blank=True)

    native_source = models.BooleanField(null=True, blank=True)
    native_target = models.BooleanField(null=True, blank=True)
    years_source = models.PositiveSmallIntegerField(null=True, blank=True)
    years_target = models.PositiveSmallIntegerField(null=True, blank=True)
    country = models.CharField(max_length=2, blank=True)

    # Looked up only where the campaign lists countries. The address itself is never stored.
    address_country = models.CharField(max_length=2, blank=True)
    admitted = models.BooleanField(default=False, help_text="The admin waived the regional qualification.")
    # They get work only while a study has some left for them. Kept here so that others cost no query.
    from_prolific = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="member_once", fields=["campaign", "user"]),
            models.UniqueConstraint(name="pseudonym_once", fields=["campaign", "pseudonym"]),
            models.UniqueConstraint(
                name="imported_worker_once", fields=["campaign", "external_id"], condition=~Q(external_id="")
            ),
        ]

    def __str__(self) -> str:
        return self.pseudonym


class StandingStatus(models.TextChoices):
    QUIZ = "quiz", _("In quiz")
    TRUSTED = "trusted", _("Trusted")
    SUSPENDED = "suspended", _("Suspended")


class Suspension(models.TextChoices):
    QUIZ = "quiz", _("Missed too many quiz questions")
    GOLD = "gold", _("Missed too many test questions")
    REJECTIONS = "rejections", _("Too many translations in a row were rejected")
    CHECKS = "checks", _("Too many translations in a row failed the text checks")
    NOES = "noes", _("Said no to a long run of translations, many of which others approved")
    ADMIN = "admin", _("Suspended by the admin")


class Standing(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="standings")
    member = models.ForeignKey(Member, models.CASCADE, related_name="standings", db_index=False)
    role = models.CharField(max_length=10, choices=Role)
    status = models.CharField(max_length=10, choices=StandingStatus, default=StandingStatus.QUIZ)
    suspension = models.CharField(max_length=10, choices=Suspension, blank=True)
    # Gold answered before an admin's restoring no longer counts towards a suspension.
    restored_at = models.DateTimeField(null=True, blank=True)

    # A translator ranked below the share that the campaign keeps. Their past work still counts.
    filtered = models.BooleanField(default=False)

    gold_right = models.PositiveIntegerField(default=0)
    gold_answered = models.PositiveIntegerField(default=0)
    out_of_gold = models.BooleanField(default=False)
    # The known answer of the hidden test that they are due soon, if any: see `marketplace.standing.test_due`.
    test_due = models.CharField(max_length=10, blank=True, default="no")
    # Of a translator whom the text checks stopped and the admin let go on: the checks may be wrong about the language.
    checks_overruled = models.BooleanField(default=False)
    # Of a validator: how many of their latest votes in a row are no.
    noes_running = models.PositiveIntegerField(default=0)
    # They have said yes to a test whose answer is yes. With no gold, a quiz may hold decoys alone.
    has_passed_a_yes = models.BooleanField(default=False)
    leases_taken = models.PositiveIntegerField(default=0)
    # When they last asked for work that they were qualified for.
    active_at = models.DateTimeField(null=True, blank=True)
    leased_at = models.DateTimeField(null=True, blank=True)
    # False once no segment should wait for them, until they next ask for work and may have it.
    available = models.BooleanField(default=True)
    # How far, by id, they have got through the segments that want a second opinion. Empty at the end.
    second_opinions_from = models.BigIntegerField(null=True, blank=True)

    # Their place in the queue, and when they last read it from its head: see `marketplace.queue`.
    bookmark = models.DateTimeField(null=True, blank=True)
    scanned_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="standing_once", fields=["member", "role"]),
            models.CheckConstraint(name="gold_right_within_answered", condition=Q(gold_right__lte=F("gold_answered"))),
            models.CheckConstraint(
                name="suspension_has_reason",
                condition=(Q(status=StandingStatus.SUSPENDED) & ~Q(suspension=""))
                | (~Q(status=StandingStatus.SUSPENDED) & Q(suspension="")),
            ),
        ]
