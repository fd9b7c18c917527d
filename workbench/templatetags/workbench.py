"""Money, corpus text and language names, as a worker's page shows them."""

from functools import cache, lru_cache

from babel import Locale
from django import template
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from marketplace import languages
from marketplace.amounts import format_money
from marketplace.evidence import fails_quiz
from marketplace.models import Campaign, Member, Role, StandingStatus
from workbench.wording import REASONS_FOR_NO, ROLE_ACTIONS, in_readers_language
from workflow import generated_gold
from workflow.assignments import QuizProgress

register = template.Library()
register.filter(in_readers_language)

# Every task shows one of a campaign's few prices.
_format_money = lru_cache(maxsize=1024)(format_money)


@register.filter
def money(millionths: int, currency: str) -> str:
    return _format_money(int(millionths), currency, get_language())


@register.filter
def rounded_money(millionths: int, currency: str) -> str:
    return format_money(int(millionths), currency, get_language(), exact=False)


@register.simple_tag
def written_in(campaign: Campaign, side: str) -> SafeString:
    """Attributes for text in the "source" or "target" language. A guessed direction fails on a leading Latin name."""
    direction = "rtl" if getattr(campaign, f"{side}_rtl") else "ltr"
    return format_html('lang="{}" dir="{}" translate="no"', getattr(campaign, f"{side}_language"), direction)


@register.simple_tag
def sentence(text: str, campaign: Campaign, side: str, classes: str = "") -> SafeString:
    return format_html('<p class="sentence {}" {}>{}</p>', classes, written_in(campaign, side), text)


@register.filter
def language_of(campaign: Campaign, side: str) -> str:
    return _language_name(getattr(campaign, f"{side}_language"), getattr(campaign, f"{side}_name"), get_language())


@lru_cache(maxsize=256)
def _language_name(code: str, name: str, reader: str) -> str:
    """The admin's own name for a language stands. The usual one is translated."""
    if name != languages.describe(code).name:
        return name
    return Locale.parse(reader).languages.get(code.replace("-", "_"), name)


@register.filter
def action(role: str) -> str:
    """What somebody in this role does, for a button or a tab."""
    return str(ROLE_ACTIONS[Role(role)])


@register.filter
def may_work(member: Member) -> bool:
    return any(standing.status != StandingStatus.SUSPENDED for standing in member.standings.all())


@register.filter
def has_decoys(campaign: Campaign) -> bool:
    return generated_gold.applies_to(campaign, Role.VALIDATOR)


@register.filter
def pass_mark(quiz: QuizProgress, campaign: Campaign) -> int:
    scores = range(quiz.size + 1)
    return min(
        right for right in scores if not fails_quiz(quiz.size - right, quiz.size, campaign.tolerated_miss_percent)
    )


@register.simple_tag(takes_context=True)
def lease_fields(context: template.Context) -> SafeString:
    """What each of a task's forms sends. A fragment has no CSRF token, since the page's script adds it."""
    fields = format_html('<input type="hidden" name="lease" value="{}">', context["task"].lease)
    if token := context.get("csrf_token"):
        fields += format_html('<input type="hidden" name="csrfmiddlewaretoken" value="{}">', token)
    return fields


@register.simple_tag(takes_context=True)
def controls(context: template.Context, name: str) -> SafeString:
    """Forms that are alike for every task. Drawing them once for each language halves the cost of a task."""
    return mark_safe(lease_fields(context).join(_around_lease_fields(name, get_language())))


@cache
def _around_lease_fields(name: str, language: str) -> list[str]:
    context = {"lease_fields": "\0", "reasons": REASONS_FOR_NO}
    return render_to_string(f"workbench/tasks/{name}.html", context).split("\0")
