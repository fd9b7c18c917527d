"""Sentences that several of the workers' pages choose among."""

from typing import TYPE_CHECKING

from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from marketplace.models import Action, Event, Role, Suspension
from workflow import generated_gold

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

# The suspensions that stop translating alone, and wait for the admin.
STOPS: "dict[str, StrPromise]" = {
    Suspension.REJECTIONS: _(
        "Too many of your translations in a row were rejected, so your translating is stopped until the admin looks."
    ),
    Suspension.CHECKS: _(
        "Too many of your translations in a row failed the automatic checks, so your translating is stopped until the "
        "admin looks."
    ),
}
TOO_MANY_NOES = _("You said no to many translations in a row that others approved. The admin can review this.")


def in_readers_language(reason: str) -> str:
    """Our own stock reasons are translated. What a person typed is left as it is."""
    return gettext(reason) if reason in REASONS_FOR_NO or reason in generated_gold.WORDING else reason


def standing_change(event: Event) -> str:
    """Why a worker's standing changed."""
    cause, right, answered = (event.detail.get(key) for key in ("cause", "gold_right", "gold_answered"))
    if event.action == Action.JOINED:
        return gettext("You joined the campaign.")
    if event.action == Action.TEAM_CHANGED:
        if event.detail["team"]:
            return gettext("You became a member of the admin's team, which sits no quiz.")
        return gettext("The admin took you out of the team. Missing test questions can now stop your work.")
    if event.action == Action.SUSPENDED and cause in STOPS:
        return str(STOPS[cause])
    if cause == Suspension.NOES:
        return str(TOO_MANY_NOES)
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
        if cause == "overturned":
            return gettext("Your rejected translations were looked at again, so you may go on translating.")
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
