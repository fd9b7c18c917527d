"""Sentences that several of the workers' pages choose among."""

from typing import TYPE_CHECKING

from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from marketplace.models import Action, Event, Role, Suspension
from marketplace.regions import RegionProblem
from workflow.assignments import Reason

if TYPE_CHECKING:
    from django_stubs_ext import StrPromise

# Stored in English, so that the admin and each translator can read them in their own language.
REASONS_FOR_NO = (
    gettext_noop("The meaning is different"),
    gettext_noop("Something is missing or added"),
    gettext_noop("Grammar or spelling"),
    gettext_noop("It does not sound natural"),
)

ROLE_ACTIONS = {
    Role.TRANSLATOR: _("Translate"),
    Role.VALIDATOR: _("Validate"),
    Role.RANKER: _("Pick the best"),
}

NO_WORK_TITLES = {
    Reason.NOT_LAUNCHED: _("Not started yet"),
    Reason.PAUSED: _("Paused for now"),
    Reason.REGION: _("Not open in your region"),
    Reason.SUSPENDED: _("This work is closed to you"),
    Reason.FILTERED: _("This work is closed to you"),
    Reason.NO_QUIZ: _("The quiz is not ready"),
    Reason.PILOT_FULL: _("The pilot is complete"),
    Reason.BUDGET: _("Waiting for more budget"),
    Reason.FINISHED: _("All done"),
    Reason.STUDY_DONE: _("All done"),
}
NO_WORK_DETAILS: "dict[str, StrPromise]" = {
    RegionProblem.DECLARED: _("The country that you gave is not on the list. The admin can admit you by hand."),
    RegionProblem.ADDRESS: _(
        "Your connection comes from a country that is not on the list. Turn off any VPN, or ask the admin to admit you."
    ),
    RegionProblem.UNKNOWN_ADDRESS: _(
        "We cannot tell which country your connection comes from. The admin can admit you by hand."
    ),
    Suspension.QUIZ: _("You missed too many quiz questions. If a question was unfair, you can contest it."),
    Suspension.GOLD: _("You missed too many test questions. If a question was unfair, you can contest it."),
    Suspension.ADMIN: _("The admin suspended you."),
}


def in_readers_language(reason: str) -> str:
    return gettext(reason) if reason in REASONS_FOR_NO else reason


def standing_change(event: Event) -> str:
    """Why a worker's standing changed."""
    cause, right, answered = (event.detail.get(key) for key in ("cause", "gold_right", "gold_answered"))
    if event.action == Action.JOINED:
        return gettext("You joined the campaign.")
    if event.action == Action.FILTERED:
        if event.actor_id:
            return gettext("The admin stopped giving you translations.")
        return gettext("Other translators' work scored higher, so you are given no more translations.")
    if event.action == Action.UNFILTERED:
        return gettext("You may translate again.")
    if event.action == Action.ADMITTED:
        if event.detail["admitted"]:
            return gettext("The admin admitted you, whatever your country.")
        return gettext("The list of countries applies to you again.")
    if event.action == Action.RESTORED:
        if cause == "admin":
            return gettext("The admin made you a trusted worker.")
        return gettext("A test question was corrected, so your suspension was lifted.")
    if event.action == Action.TRUSTED:
        if not answered:
            return gettext("This work has no quiz, so you could start at once.")
        message = gettext("You passed the quiz, with %(right)s of %(answered)s right.")
    elif cause == Suspension.QUIZ:
        message = gettext("You did not pass the quiz, with %(right)s of %(answered)s right.")
    elif cause == Suspension.GOLD:
        message = gettext("You were suspended for missing test questions, with %(right)s of %(answered)s right.")
    else:
        return gettext("The admin suspended you.")
    return message % {"right": right, "answered": answered}
