from django.db import models

from marketplace import clock
from marketplace.models.campaigns import Campaign, User
from marketplace.models.people import Member
from marketplace.models.segments import Segment


class Action(models.TextChoices):
    CAMPAIGN_CREATED = "campaign_created"
    PILOT_STARTED = "pilot_started"
    LAUNCHED = "launched"
    PAUSED = "paused"
    SETTINGS_CHANGED = "settings_changed"
    MANAGER_ADDED = "manager_added"
    MANAGER_REMOVED = "manager_removed"
    BUDGET_CHANGED = "budget_changed"
    IMPORTED = "imported"
    EXPORTED = "exported"
    INVITED = "invited"
    INVITATION_REVOKED = "invitation_revoked"
    JOINED = "joined"
    ADMITTED = "admitted"
    TEAM_CHANGED = "team_changed"
    NO_LONGER_AWAITED = "no_longer_awaited"
    TRUSTED = "trusted"
    SUSPENDED = "suspended"
    RESTORED = "restored"
    FILTERED = "filtered"
    UNFILTERED = "unfiltered"
    FILTER_OVERRIDDEN = "filter_overridden"
    MODEL_FITTED = "model_fitted"
    BONUS_PAID = "bonus_paid"
    BATCH_MADE = "batch_made"
    BATCH_PAID = "batch_paid"
    BATCH_CANCELLED = "batch_cancelled"
    STUDY_ENDED = "study_ended"
    ERASED = "erased"
    GOLD_ADDED = "gold_added"
    GOLD_CORRECTED = "gold_corrected"
    GOLD_RETIRED = "gold_retired"
    CONTEST_DISMISSED = "contest_dismissed"
    AUDIT_DRAWN = "audit_drawn"
    SUSPICION_DISMISSED = "suspicion_dismissed"
    SEGMENT_ACCEPTED = "segment_accepted"
    SEGMENT_CORRECTED = "segment_corrected"
    SEGMENT_REOPENED = "segment_reopened"
    SEGMENT_DROPPED = "segment_dropped"
    FLAGS_CLOSED = "flags_closed"
    TRANSLATION_REJECTED = "translation_rejected"


class Event(models.Model):
    """One line of a campaign's log. Without an actor, the platform did it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="events")
    action = models.CharField(max_length=30, choices=Action)
    actor = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    member = models.ForeignKey(Member, models.CASCADE, null=True, blank=True, related_name="events")
    segment = models.ForeignKey(Segment, models.CASCADE, null=True, blank=True, related_name="events")
    detail = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(default=clock.now)
