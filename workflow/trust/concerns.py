from collections.abc import Iterator

from marketplace.models import Campaign
from workflow.reports.concern import Concern, Level, counted
from workflow.trust import audits, fraud, gold_health, proposals


def concerns(campaign: Campaign) -> Iterator[Concern]:
    if count := fraud.open_suspicions(campaign).values("member").distinct().count():
        title = f"Signs of fraud in the work of {counted(count, 'worker')}"
        yield Concern(
            "fraud", Level.WARN, title, "Nothing happens to them until you decide.", "trust", "See the evidence"
        )
    if count := gold_health.open_contests(campaign).count():
        remedy = "If the worker is right, correcting the unit rescores everyone."
        yield Concern(
            "contests", Level.WARN, f"{counted(count, 'gold answer')} contested", remedy, "gold_health", "Decide"
        )
    if count := sum(unit.is_suspect for unit in gold_health.unit_health(campaign)):
        title, remedy = (
            f"{counted(count, 'gold unit')} that most workers miss",
            "The known answer may be wrong or unfair.",
        )
        yield Concern("suspect_gold", Level.WARN, title, remedy, "gold_health", "Check the gold")
    if count := audits.found_wrong(campaign).values("translation").distinct().count():
        title = f"The audit found {counted(count, 'wrong translation')}"
        yield Concern("audit_wrong", Level.INFO, title, "Correct or reopen each segment.", "trust", "See them")
    if count := proposals.proposed(campaign).count():
        title, remedy = f"{counted(count, 'proposed gold unit')} to look over", "Workers see none until you approve it."
        yield Concern("proposals", Level.INFO, title, remedy, "gold_proposals", "Look them over")
