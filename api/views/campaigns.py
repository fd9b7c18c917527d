"""A campaign's settings, life, figures, models and log."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied

from api.fields import Id, Money, Row, Shape, Text
from api.figures import shape_of
from api.paging import Query
from api.routing import Call, Routes
from marketplace import funding, managers
from marketplace.amounts import to_decimal
from marketplace.models import Action, Campaign, CampaignStatus, Event, User
from ranking.models import QualityModel
from workflow import campaigns, drafts, readiness
from workflow.reports import attention, overview, progress
from workflow.reports.concern import Concern

routes = Routes("campaigns", "campaigns/")
ONE = "<id:campaign>/"
SETTINGS = [field.name for field in Campaign._meta.fields if field.name in campaigns.SETTINGS]
MONEY_IN_EVENTS = {"amount", "before", "after", "translation_price", "vote_price", "ballot_price", "hourly_floor"}


class SettingsSerializer(Row):
    translation_price, vote_price, ballot_price, hourly_floor = (Money(required=False) for _ in range(4))
    countries = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField(), max_length=300),
        required=False,
        help_text="By role, the ISO 3166 codes that may work. A role that has none is open to all.",
    )

    class Meta:
        model = Campaign
        fields = SETTINGS
        # The workflow checks that a name is free, since only it knows which campaign is being changed.
        extra_kwargs: dict[str, Any] = {
            "name": {"validators": []},
            "source_name": {"required": False},
            "target_name": {"required": False},
        }


class CampaignSerializer(SettingsSerializer):
    budget = Money(source="budget.total")

    class Meta(SettingsSerializer.Meta):
        fields = ["id", "status", "budget", *SETTINGS, "created_at", "launched_at"]


class NewCampaignSerializer(SettingsSerializer):
    budget = Money()
    preset = serializers.ChoiceField(
        list(campaigns.PRESETS), required=False, help_text="The fixed policy, with its numbers."
    )

    class Meta(SettingsSerializer.Meta):
        fields = ["budget", "preset", *SETTINGS]


class CampaignQuery(Query):
    status = serializers.ChoiceField(CampaignStatus.values, required=False)
    name = serializers.CharField(required=False)


class BudgetSerializer(Shape):
    total = Money()


class ReadinessSerializer(Shape):
    gaps = shape_of(readiness.Gap, many=True)
    estimate = shape_of(readiness.Estimate)


class ConcernsSerializer(Shape):
    concerns = shape_of(Concern, many=True)


class ManagerSerializer(Shape):
    id = serializers.IntegerField(read_only=True)
    username = serializers.CharField(max_length=150)


class QualityModelSerializer(Row):
    class Meta:
        model = QualityModel
        fields = ["id", "version", "estimator", "labels", "labelled_segments", "weights", "tree", "curve", "created_at"]


class EventSerializer(Row):
    actor = Text(source="actor.username", allow_null=True, help_text="Null if the platform did it.")
    worker = serializers.IntegerField(source="member_id", allow_null=True)
    detail = serializers.SerializerMethodField()

    class Meta:
        model = Event
        fields = ["id", "action", "actor", "worker", "segment", "detail", "created_at"]

    def get_detail(self, event: Event) -> dict[str, Any]:
        return _with_decimals(event.detail)


class EventQuery(Query):
    action = serializers.ChoiceField(Action.values, required=False)
    worker = Id(source="member", required=False)
    segment = Id(required=False)
    since = serializers.DateField(source="created_at__date__gte", required=False)


def _with_decimals(detail: dict[str, Any]) -> dict[str, Any]:
    shown = {name: _with_decimals(value) for name, value in detail.items() if isinstance(value, dict)}
    return detail | shown | {name: f"{to_decimal(detail[name]):f}" for name in MONEY_IN_EVENTS & detail.keys()}


@routes.listing("", CampaignSerializer(), CampaignQuery())
def list_campaigns(call: Call, **filters: str) -> QuerySet[Campaign]:
    """Those that you manage."""
    return Campaign.objects.managed_by(call.user).filter(**filters).select_related("budget")


@routes.create("", NewCampaignSerializer(), CampaignSerializer())
def create_campaign(call: Call, source_language: str, target_language: str, preset: str = "", **given: Any) -> Campaign:
    """A draft, which you manage."""
    if not call.user.is_staff:
        raise PermissionDenied("Only an admin can create a campaign.")
    settings = campaigns.PRESETS.get(preset, {}) | given
    made = campaigns.create(source=source_language, target=target_language, manager=call.user, **settings)
    return Campaign.objects.get(pk=made.pk)


@routes.get(ONE, CampaignSerializer())
def get_campaign(call: Call) -> Campaign:
    return call.campaign


@routes.patch(ONE, SettingsSerializer(partial=True), CampaignSerializer())
def change_campaign(call: Call, **settings: Any) -> Campaign:
    """Open segments are decided again under the new settings."""
    return campaigns.change(call.campaign, call.user, **settings)


@routes.delete(ONE)
def delete_draft(call: Call) -> None:
    drafts.delete(call.campaign)


@routes.put(ONE + "budget/", BudgetSerializer(), CampaignSerializer())
def set_budget(call: Call, total: int) -> Campaign:
    funding.set_budget(call.campaign, total, call.user)
    return call.campaign


@routes.post(ONE + "pilot/", gives=CampaignSerializer())
def start_pilot(call: Call) -> Campaign:
    """Collect a few translations without a quiz, to label as gold."""
    return campaigns.start_pilot(call.campaign, call.user)


@routes.post(ONE + "launch/", gives=CampaignSerializer())
def launch(call: Call) -> Campaign:
    """Start, or go on after a pause."""
    return campaigns.launch(call.campaign, call.user)


@routes.post(ONE + "pause/", gives=CampaignSerializer())
def pause(call: Call) -> Campaign:
    return campaigns.pause(call.campaign, call.user)


@routes.get(ONE + "readiness/", ReadinessSerializer())
def get_readiness(call: Call) -> dict[str, Any]:
    """What is missing before launch, and the likely cost."""
    return {"gaps": readiness.gaps(call.campaign), "estimate": readiness.estimate(call.campaign)}


@routes.get(ONE + "progress/", shape_of(progress.Progress))
def get_progress(call: Call) -> progress.Progress:
    """Counts of segments. Poll this one: `is_done` once nothing is left for the workers or for you."""
    return progress.progress(call.campaign)


@routes.get(ONE + "overview/", shape_of(overview.Overview))
def get_overview(call: Call) -> overview.Overview:
    """Progress, money, forecast and history."""
    return overview.overview(call.campaign)


@routes.get(ONE + "concerns/", ConcernsSerializer())
def get_concerns(call: Call) -> dict[str, Any]:
    """What needs the admin now, most urgent first."""
    return {"concerns": attention.concerns(call.campaign)}


@routes.listing(ONE + "managers/", ManagerSerializer())
def list_managers(call: Call) -> QuerySet[User]:
    return call.campaign.managers.all()


@routes.post(ONE + "managers/", ManagerSerializer())
def add_manager(call: Call, username: str) -> None:
    managers.add(call.campaign, username, call.user)


@routes.delete(ONE + "managers/<id:manager>/")
def remove_manager(call: Call) -> None:
    managers.remove(call.campaign, call.find(call.campaign.managers, "manager"), call.user)


@routes.listing(ONE + "models/", QualityModelSerializer())
def list_models(call: Call) -> QuerySet[QualityModel]:
    """Each fit of the quality model. The last is in use."""
    return call.campaign.quality_models.all()


@routes.listing(ONE + "log/", EventSerializer(), EventQuery())
def list_events(call: Call, **filters: Any) -> QuerySet[Event]:
    return call.campaign.events.filter(**filters).select_related("actor")
