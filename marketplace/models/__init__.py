from marketplace.models.campaigns import (
    Campaign,
    CampaignStatus,
    Estimator,
    GlossaryTerm,
    MachineTranslationRule,
    Method,
    Policy,
    Role,
    User,
)
from marketplace.models.events import Action, Event
from marketplace.models.gold import GOLD_FOR_ROLE, GoldAnswer, GoldKind, GoldState, GoldUnit
from marketplace.models.money import Budget, LedgerEntry, PaymentKind
from marketplace.models.people import Invitation, Member, Standing, StandingStatus, Suspension
from marketplace.models.segments import UNDER_WAY, UNSTARTED, Segment, SegmentStatus
from marketplace.models.tasks import Flag, Lease, LeaseKind, LeaseState, Task, TaskState
from marketplace.models.tokens import Token

__all__ = [
    "GOLD_FOR_ROLE",
    "UNDER_WAY",
    "UNSTARTED",
    "Action",
    "Budget",
    "Campaign",
    "CampaignStatus",
    "Estimator",
    "Event",
    "Flag",
    "GlossaryTerm",
    "GoldAnswer",
    "GoldKind",
    "GoldState",
    "GoldUnit",
    "Invitation",
    "Lease",
    "LeaseKind",
    "LeaseState",
    "LedgerEntry",
    "MachineTranslationRule",
    "Member",
    "Method",
    "PaymentKind",
    "Policy",
    "Role",
    "Segment",
    "SegmentStatus",
    "Standing",
    "StandingStatus",
    "Suspension",
    "Task",
    "TaskState",
    "Token",
    "User",
]
