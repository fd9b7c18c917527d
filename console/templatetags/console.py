"""`{% load console %}`: figures as an admin reads them, and corpus text in its own language."""

from datetime import datetime, timedelta
from typing import Any

from babel.dates import format_timedelta
from django import template
from django.urls import NoReverseMatch, reverse
from django.utils.html import format_html

from marketplace import clock
from marketplace.amounts import format_money
from marketplace.models import Campaign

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
    "Log": "log",
    "Settings": "settings",
}
TONES = {
    "good": ("accepted", "running", "trusted", "active", "finished"),
    "info": ("translating", "validating", "scoring", "ranking", "pilot", "quiz", "pending", "proposed"),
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


@register.filter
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
    links = {}
    for label, name in TABS.items():
        try:
            links[label] = reverse(f"console:{name}", args=[context["campaign"].pk])
        except NoReverseMatch:
            continue
    current = max((link for link in links.values() if context["request"].path.startswith(link)), key=len)
    return {"links": links, "current": current}
