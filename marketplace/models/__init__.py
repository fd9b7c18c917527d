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
from marketplace.models.gold import GOLD_FOR_ROLE, KINDS_ON_RECORD, GoldAnswer, GoldKind, GoldState, GoldUnit
from marketplace.models.money import Budget, LedgerEntry, PaymentKind
from marketplace.models.payouts import (
    Batch,
    BatchStatus,
    Channel,
    Payout,
    PayoutDetails,
    PayoutMethod,
    Waiver,
)
from marketplace.models.people import Invitation, Member, Standing, StandingStatus, Suspension
from marketplace.models.segments import UNDER_WAY, UNSTARTED, Segment, SegmentStatus, Shortfall
from marketplace.models.studies import Outcome, Participation, Study
from marketplace.models.tasks import Flag, Lease, LeaseKind, LeaseState, Task, TaskState
from marketplace.models.tokens import Token

__all__ = [
    "GOLD_FOR_ROLE",
    "KINDS_ON_RECORD",
    "UNDER_WAY",
    "UNSTARTED",
    "Action",
    "Batch",
    "BatchStatus",
    "Budget",
    "Campaign",
    "CampaignStatus",
    "Channel",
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
    "Outcome",
    "Participation",
    "PaymentKind",
    "Payout",
    "PayoutDetails",
    "PayoutMethod",
    "Policy",
    "Role",
    "Segment",
    "SegmentStatus",
    "Shortfall",
    "Standing",
    "StandingStatus",
    "Study",
    "Suspension",
    "Task",
    "TaskState",
    "Token",
    "User",
    "Waiver",
]
