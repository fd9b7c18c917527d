"""What a method must provide, and which one a campaign uses."""

from typing import Protocol

from marketplace.models import Campaign, Method, Segment
from translation.models import Translation
from workflow import cycles
from workflow.best_of import rules as best_of


class MethodRules(Protocol):
    def advance(self, segment: Segment, translations: list[Translation]) -> None:
        """Settle a locked segment, given all its translations, or post its next tasks. Quick, and safe to repeat."""

    def reconsider(self, campaign: Campaign, segments: list[Segment]) -> None:
        """Decide locked segments afresh. Runs in a job."""

    def least_cost(self, campaign: Campaign) -> int:
        """What a segment costs if its first translation is good."""

    def likely_cost(self, campaign: Campaign) -> int:
        """What to keep in hand for each segment under way."""


_RULES: dict[str, MethodRules] = {Method.CYCLES: cycles, Method.BEST_OF: best_of}


def rules_of(campaign: Campaign) -> MethodRules:
    return _RULES[campaign.method]
