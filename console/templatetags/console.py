"""`{% load console %}`: figures as an admin reads them, and corpus text in its own language."""

from datetime import datetime, timedelta
from typing import Any

from babel.dates import format_timedelta
from django import template
from django.forms import BoundField
from django.urls import reverse
from django.utils.html import format_html

from console.forms.fields import country_name
from marketplace import clock
from marketplace.amounts import format_money
from marketplace.models import UNDER_WAY, Campaign, GoldKind, GoldUnit
from workflow import campaigns
from workflow.readiness import Gap
from workflow.reports.concern import Concern
from workflow.reports.progress import Progress
from workflow.reports.workers import name_of

register = template.Library()

UNKNOWN = "–"
TABS = {
    "Overview": "overview",
    "Segments": "segments",
    "Workers": "workers",
    "Gold": "gold",
    "Trust": "trust",
    "Model": "model",
    "Files": "files",
    "Payouts": "payouts",
    "Prolific": "studies",
    "Log": "log",
    "Settings": "settings",
}
STATUS_NAMES = {"waiting": "Not started", "ready": "Not judged", "quiz": "In quiz"}
TONES = {
    "good": ("accepted", "running", "trusted", "active", "finished", "paid", "completed"),
    "info": (*UNDER_WAY, "pilot", "quiz", "pending", "proposed", "open", "working"),
    "warn": ("paused", "stuck"),
    "bad": ("rejected", "suspended"),
}


@register.filter
def money(millionths: int | None, campaign: Campaign) -> str:
    """With every digit: $0.002."""
    return UNKNOWN if millionths is None else format_money(millionths, campaign.currency)


@register.filter
def about(millionths: float | None, campaign: Campaign) -> str:
    """Money rounded to the currency's smallest unit."""
    return UNKNOWN if millionths is None else format_money(round(millionths), campaign.currency, exact=False)


@register.filter
def unit_price(millionths: int, campaign: Campaign) -> str:
    """Money to three significant digits, for an average that may be less than a cent."""
    return format_money(int(float(f"{millionths:.3g}")), campaign.currency)


@register.filter
def points(score: float) -> str:
    """A score between 0 and 1, out of 100."""
    return f"{100 * score:.1f}"


@register.filter
def percent(share: float | None, places: int = 0) -> str:
    """Only all is 100%, and only none is 0%."""
    if share is None:
        return UNKNOWN
    step = 10 ** -(places + 2)
    return f"{min(max(float(share), step), 1 - step) if 0 < share < 1 else float(share):.{places}%}"


@register.filter
def number(count: float | None, places: int = 0) -> str:
    return UNKNOWN if count is None else f"{count:,.{places}f}"


@register.filter
def duration(seconds: float | None) -> str:
    return UNKNOWN if seconds is None else format_timedelta(timedelta(seconds=seconds), threshold=1.5, locale="en")


@register.filter(expects_localtime=True)
def when(moment: datetime | None) -> str:
    """As "3 hours ago" or "in 2 days", which is right in every time zone."""
    if moment is None:
        return UNKNOWN
    span = moment - clock.now()
    is_now = abs(span) < timedelta(minutes=1)
    text = "just now" if is_now else format_timedelta(span, threshold=1, add_direction=True, locale="en")
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), f"{moment:%F %R %Z}", text)


@register.filter
def tone(status: str) -> str:
    """The class that colours a badge for any status."""
    return next((name for name, statuses in TONES.items() if status in statuses), "")


@register.filter
def status_name(status: str) -> str:
    return STATUS_NAMES.get(status, status.capitalize())


@register.simple_tag
def status_badge(campaign: Campaign, progress: Progress | None = None) -> str:
    is_finished = bool(campaign.launched_at) and progress.is_done if progress else campaigns.is_finished(campaign)
    status = "finished" if is_finished else campaign.status
    return format_html('<span class="badge {}">{}</span>', tone(status), status_name(status))


@register.filter
def gap_tone(gaps: list[Gap]) -> str:
    return "bad" if any(gap.blocks_launch for gap in gaps) else "warn" if gaps else "good"


@register.filter
def country(code: str) -> str:
    return country_name(code) or "Unknown"


@register.filter
def known_text(unit: GoldUnit) -> str:
    """A pair's translation, or a control's best."""
    return unit.candidates[int(unit.answer) if unit.kind == GoldKind.CONTROL else 0]


@register.filter
def remedy_url(concern: Concern, campaign: Campaign) -> str:
    rows = [campaign.pk, concern.subject] if concern.subject else [campaign.pk]
    return reverse(f"console:{concern.page}", args=rows, query=concern.query)


register.filter("name", name_of)


@register.simple_tag
def shown_value(field: BoundField) -> str:
    """What `show_hidden_initial` adds, for a field that is drawn by hand."""
    return field.as_hidden(only_initial=True)


def _sentence(text: str, language: str, is_rtl: bool, size: str) -> str:
    markup = '<span class="sentence block {}" lang="{}" dir="{}" translate="no">{}</span>'
    return format_html(markup, size, language, "rtl" if is_rtl else "ltr", text)


@register.simple_tag(takes_context=True)
def source_text(context: template.Context, text: str, size: str = "") -> str:
    return _sentence(text, context["campaign"].source_language, context["campaign"].source_rtl, size)


@register.simple_tag(takes_context=True)
def target_text(context: template.Context, text: str, size: str = "") -> str:
    return _sentence(text, context["campaign"].target_language, context["campaign"].target_rtl, size)


@register.inclusion_tag("console/parts/tabs.html", takes_context=True)
def campaign_tabs(context: template.Context) -> dict[str, Any]:
    """The current tab is the one whose address is the longest beginning of the page's."""
    links = {label: reverse(f"console:{name}", args=[context["campaign"].pk]) for label, name in TABS.items()}
    current = max((link for link in links.values() if context["request"].path.startswith(link)), key=len)
    return {"links": links, "current": current}
