"""A campaign's life: creating, changing, launching and pausing it."""

from typing import Any

from babel.core import get_global
from babel.numbers import is_currency
from django.core.exceptions import ValidationError

from marketplace import clock, events, funding, languages
from marketplace.errors import Refused
from marketplace.models import (
    UNDER_WAY,
    UNSTARTED,
    Action,
    Budget,
    Campaign,
    CampaignStatus,
    Method,
    Policy,
    Role,
    SegmentStatus,
    User,
)
from marketplace.text import is_storable, normalise
from marketplace.transactions import transactional
from workflow import deciding, jobs, readiness
from workflow.quality import background, calibration

PRESETS: dict[str, dict[str, Any]] = {
    "paper": {"policy": Policy.FIXED, "votes_wanted": 5, "accept_above_percent": 80, "max_cycles": 8},
    "majority": {"policy": Policy.FIXED, "votes_wanted": 5, "accept_above_percent": 50, "max_cycles": 8},
    "small-team": {"policy": Policy.FIXED, "votes_wanted": 2, "accept_above_percent": 80, "max_cycles": 4},
}
SETTINGS = frozenset(field.name for field in Campaign._meta.fields if field.editable) - {"id", "status"}
# Work has been bought on these terms.
FIXED_AT_LAUNCH = frozenset({"currency", "method", "source_language", "target_language", "licence"})
COUNTRIES = frozenset(code for code in get_global("territory_languages") if code.isalpha() and code != "ZZ")


@transactional
def create(name: str, source: str, target: str, budget: int, manager: User | None = None, **settings: Any) -> Campaign:
    campaign = Campaign()
    _apply(campaign, {"name": name, "source_language": source, "target_language": target, **settings})
    campaign.save()
    Budget.objects.create(campaign=campaign, total=0)
    if manager:
        campaign.managers.add(manager)
    events.log(campaign, Action.CAMPAIGN_CREATED, manager)
    funding.set_budget(campaign, budget, manager)
    return campaign


@transactional
def change(campaign: Campaign, actor: User | None = None, **settings: Any) -> Campaign:
    """Change settings at any time. Open segments are decided again; accepted ones stay as they are."""
    campaign = _lock(campaign)
    changed = {name: value for name, value in settings.items() if value != getattr(campaign, name, None)}
    if campaign.status != CampaignStatus.DRAFT and (fixed := FIXED_AT_LAUNCH & set(changed)):
        raise Refused("fixed_at_launch", f"These cannot change once work has begun: {', '.join(sorted(fixed))}.")
    if "currency" in changed and (campaign.studies.exists() or campaign.ledger.exists()):
        raise Refused("has_money", "The currency is fixed once there is a bonus or a Prolific study.")
    if "context_matters" in changed and campaign.segments.exists():
        raise Refused("has_segments", "Whether context matters must be chosen before segments are imported.")
    if changed:
        campaign.save(update_fields=_apply(campaign, changed))
        events.log(campaign, Action.SETTINGS_CHANGED, actor, settings=changed)
        deciding.decide_again(campaign, campaign.segments.filter(status__in=[*UNDER_WAY, SegmentStatus.STUCK]))
    return campaign


def _apply(campaign: Campaign, settings: dict[str, Any]) -> list[str]:
    """Set and check the settings, with the names and directions that follow from a new language."""
    if unknown := set(settings) - SETTINGS:
        raise Refused("bad_settings", f"Unknown settings: {', '.join(sorted(unknown))}.")
    for side in ("source", "target"):
        if code := settings.get(f"{side}_language"):
            language = languages.describe(code)
            settings = {f"{side}_name": language.name, f"{side}_rtl": language.is_rtl} | settings
    for name, value in settings.items():
        if isinstance(value, str) and not is_storable(value):
            raise Refused("bad_settings", f"{name}: this holds a control character that cannot be stored.")
        setattr(campaign, name, normalise(value) if isinstance(value, str) else value)
    if problems := _problems(campaign):
        raise Refused("bad_settings", " ".join(problems))
    return list(settings)


def _problems(campaign: Campaign) -> list[str]:
    problems = []
    try:
        campaign.full_clean()
    except ValidationError as error:
        for name, messages in error.message_dict.items():
            problems += [message if name == "__all__" else f"{name}: {message}" for message in messages]
    if not is_currency(campaign.currency):
        problems.append("currency: Use an ISO 4217 code such as USD or EUR.")
    if not _are_countries_by_role(campaign.countries):
        problems.append("countries: List ISO 3166 codes such as ES or MX under each role.")
    return problems


def _are_countries_by_role(countries: object) -> bool:
    return isinstance(countries, dict) and all(
        role in Role.values and isinstance(codes, list) and all(str(code) in COUNTRIES for code in codes)
        for role, codes in countries.items()
    )


def _lock(campaign: Campaign) -> Campaign:
    return Campaign.objects.select_for_update(no_key=True).get(pk=campaign.pk)


def _set_status(campaign: Campaign, status: CampaignStatus, action: Action, actor: User | None) -> Campaign:
    if campaign.status != status:
        campaign.status = status
        campaign.save(update_fields=["status", "launched_at"])
        events.log(campaign, action, actor)
    return campaign


@transactional
def start_pilot(campaign: Campaign, actor: User | None = None) -> Campaign:
    """Collect a few translations without a quiz, for the admin to label as gold."""
    campaign = _lock(campaign)
    if campaign.launched_at:
        raise Refused("launched", "A pilot comes before the launch.")
    if campaign.status == CampaignStatus.DRAFT and not campaign.segments.filter(status=SegmentStatus.WAITING).exists():
        raise Refused("not_ready", "Import segments first.")
    return _set_status(campaign, CampaignStatus.PILOT, Action.PILOT_STARTED, actor)


@transactional
def launch(campaign: Campaign, actor: User | None = None) -> Campaign:
    """Start, or go on after a pause."""
    campaign = _lock(campaign)
    if not campaign.launched_at:
        if blocking := [gap.message for gap in readiness.gaps(campaign) if gap.blocks_launch]:
            raise Refused("not_ready", " ".join(blocking))
        campaign.launched_at = clock.now()
        calibration.plan(campaign)
    if campaign.method == Method.BEST_OF:
        jobs.request(background.tend, campaign.pk)
    return _set_status(campaign, CampaignStatus.RUNNING, Action.LAUNCHED, actor)


@transactional
def pause(campaign: Campaign, actor: User | None = None) -> Campaign:
    """Hand out no more tasks. Those in hand may be finished, and are paid."""
    campaign = _lock(campaign)
    if campaign.status == CampaignStatus.DRAFT:
        raise Refused("not_launched", "This campaign has not started.")
    return _set_status(campaign, CampaignStatus.PAUSED, Action.PAUSED, actor)


def is_finished(campaign: Campaign) -> bool:
    """Nothing is left for the workers, or for the admin."""
    return needs_no_workers(campaign) and not campaign.segments.filter(status=SegmentStatus.STUCK).exists()


def needs_no_workers(campaign: Campaign) -> bool:
    # In this order, because deciding again moves a segment from the first to the second.
    if not campaign.launched_at or deciding.is_unsettled(campaign):
        return False
    return not campaign.segments.filter(status__in=[*UNSTARTED, *UNDER_WAY]).exists()
