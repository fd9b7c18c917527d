"""What the work page says when it has no task to show."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

from marketplace.models import Suspension
from marketplace.regions import RegionProblem
from workbench.wording import STOPS, TOO_MANY_NOES
from workflow.assignments import NoWork, Reason

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

TITLES = {
    Reason.NOT_LAUNCHED: _("Not started yet"),
    Reason.PAUSED: _("Paused for now"),
    Reason.REGION: _("Not open in your region"),
    Reason.SUSPENDED: _("This work is closed to you"),
    Reason.FILTERED: _("This work is closed to you"),
    Reason.NO_QUIZ: _("The quiz is not ready"),
    Reason.PILOT_FULL: _("Your part in the pilot is done"),
    Reason.BUDGET: _("Waiting for more budget"),
    Reason.AWAITING_VOTES: _("Waiting for votes"),
    Reason.NO_VALIDATORS: _("More validators are needed"),
    Reason.NOTHING_LEFT: _("You have done all you can"),
    Reason.FINISHED: _("All done"),
    Reason.STUDY_DONE: _("All done"),
}
DETAILS: "dict[str, StrOrPromise]" = {
    RegionProblem.DECLARED: _("The country that you gave is not on the list. The admin can admit you by hand."),
    RegionProblem.ADDRESS: _(
        "Your connection comes from a country that is not on the list. Turn off any VPN, or ask the admin to admit you."
    ),
    RegionProblem.UNKNOWN_ADDRESS: _(
        "We cannot tell which country your connection comes from. The admin can admit you by hand."
    ),
    Suspension.QUIZ: _("You missed too many quiz questions. If a question was unfair, you can contest it."),
    Suspension.GOLD: _("You missed too many test questions. If a question was unfair, you can contest it."),
    Suspension.NOES: TOO_MANY_NOES,
    Suspension.ADMIN: _("The admin suspended you."),
}
FINAL = {Reason.STUDY_DONE, Reason.FINISHED, Reason.SUSPENDED, Reason.FILTERED, Reason.REGION, Reason.SHARE}


@dataclass(frozen=True)
class Card:
    title: "StrOrPromise"
    paragraphs: "list[StrOrPromise]"
    # Looking again later is unlikely to help.
    is_final: bool = False


def card(told: NoWork) -> Card:
    if told.detail in STOPS:
        kept = _("What you have earned stays yours. If you also validate, you can go on with that.")
        return Card(_("Translating is stopped for now"), [STOPS[told.detail], kept], is_final=True)
    if told.other_work and told.reason == Reason.ALL_TAKEN:
        return Card(_("No task of this kind just now"), [])
    title = TITLES.get(told.reason) or _("Nothing for you just now")
    details = [DETAILS[told.detail]] if told.detail in DETAILS else []
    return Card(title, [told.message, *details], told.reason in FINAL)
