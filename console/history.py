"""The log's events, put into words."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from console import wording
from console.forms.settings import MONEY, SHARES
from marketplace.amounts import format_money
from marketplace.models import Action, Campaign, Event, Suspension
from workflow.reports.workers import STOPPED

TONES: dict[str, str] = {
    Action.SUSPENDED: "bad",
    Action.TRANSLATION_REJECTED: "bad",
    Action.PAUSED: "warn",
    Action.LAUNCHED: "good",
    Action.TRUSTED: "good",
    Action.RESTORED: "good",
    Action.SEGMENT_ACCEPTED: "good",
}
AMOUNTS = {"amount", "before", "after", *MONEY}
# Ids that mean nothing to a reader, and counts that are told together with another.
UNTOLD = {"translation", "gold", "gold_right", "state", "team"}
CAUSES = {
    **dict(Suspension.choices),
    "admin": "",
    "gold_corrected": "Gold was corrected",
    "overturned": "Rejections were overturned",
}
LONGEST_VALUE = 80


@dataclass(frozen=True)
class Entry:
    event: Event
    title: str
    details: list[str]
    tone: str


def entries(campaign: Campaign, events: QuerySet[Event] | list[Event]) -> list[Entry]:
    """A list must come with its people and segments, as from `with_subjects`."""
    return [
        Entry(event, _title(event), _details(campaign, event.detail), TONES.get(event.action, ""))
        for event in (events if isinstance(events, list) else with_subjects(events))
    ]


def with_subjects(events: QuerySet[Event]) -> QuerySet[Event]:
    return events.select_related("actor", "member__user", "segment")


def _title(event: Event) -> str:
    if event.action == Action.TEAM_CHANGED:
        return "Moved into the team" if event.detail["team"] else "Taken out of the team"
    if event.action == Action.INVITED:
        return "Invited into the team" if event.detail.get("team") else "Invited strangers"
    if event.action == Action.NO_LONGER_AWAITED:
        return "No longer waited for"
    if event.action == Action.SUSPENDED and event.detail.get("cause") in STOPPED:
        return "Stopped until the admin looks"
    return event.get_action_display().capitalize()


def _details(campaign: Campaign, detail: dict[str, Any]) -> list[str]:
    told = []
    for name, value in detail.items():
        if name == "settings":
            told += [f"{_label(key)}: {_value(campaign, key, new)}" for key, new in value.items()]
        elif name == "count" and isinstance(value, int):
            told.append(f"{value:,} in all" if value > 1 else "")
        elif name == "cause":
            told.append(str(CAUSES.get(value, value)))
        elif name == "gold_answered":
            told.append(f"{detail['gold_right']} of {value} right on gold" if value else "")
        elif name not in UNTOLD and value not in ("", None, []):
            told.append(f"{_label(name)}: {_value(campaign, name, value)}")
    return [text for text in told if text]


def _label(name: str) -> str:
    is_setting = name in wording.SETTINGS and name not in MONEY
    return wording.SETTINGS[name].label.removesuffix("?") if is_setting else name.replace("_", " ").capitalize()


def _value(campaign: Campaign, name: str, value: Any) -> str:
    if name == "invites_team":
        return wording.AUDIENCES["team" if value else "strangers"].label.lower()
    if isinstance(value, bool):
        return "yes" if value else "no"
    if name in AMOUNTS and isinstance(value, int):
        return format_money(value, campaign.currency)
    if name in SHARES:
        return f"{100 * value:g}"
    if isinstance(value, dict):
        return "; ".join(f"{key} {_value(campaign, key, part)}" for key, part in value.items()) or "none"
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value) or "none"
    return text if len(text) <= LONGEST_VALUE else f"{text[:LONGEST_VALUE]}…"
