"""The `campaign` command's actions on the campaign itself. Each returns what to print."""

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse

from marketplace import budget, funding, people
from marketplace.amounts import format_money, to_decimal
from marketplace.errors import Refused
from marketplace.models import Campaign, Method, Policy, Role, SegmentStatus, User
from marketplace.text import is_storable
from marketplace.typed import storable
from workflow import campaigns, readiness
from workflow.management.actions import address, amount, find
from workflow.reports import attention


def setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    name = name.replace("-", "_")
    if not equals or name not in campaigns.SETTINGS:
        raise ArgumentTypeError(f"write SETTING=VALUE, with one of: {', '.join(sorted(campaigns.SETTINGS))}")
    field = Campaign._meta.get_field(name)
    assert isinstance(field, models.Field)
    if name.endswith("_price") or name == "hourly_floor":
        return name, amount(value)
    try:
        if isinstance(field, models.JSONField | models.BooleanField):
            return name, field.to_python(json.loads(value))
        return name, field.to_python(value)
    except (ValidationError, ValueError):
        raise ArgumentTypeError(f"{value!r} is not a value for {name}") from None


def setting_options(parser: ArgumentParser) -> None:
    parser.add_argument("changes", nargs="+", type=setting, metavar="SETTING=VALUE", help="such as vote_price=0.01")


def create_options(parser: ArgumentParser) -> None:
    parser.add_argument("--source", required=True, metavar="CODE", help="the source language, such as en")
    parser.add_argument("--target", required=True, metavar="CODE", help="the target language, such as es or pt-BR")
    parser.add_argument("--budget", required=True, type=amount, metavar="AMOUNT", help="the most that may be spent")
    parser.add_argument("--method", choices=Method.values, help="default: cycles")
    parser.add_argument("--policy", choices=Policy.values, help="default: adaptive")
    parser.add_argument("--currency", type=str.upper, metavar="CODE", help="default: USD")
    parser.add_argument("--preset", choices=campaigns.PRESETS, help="the fixed policy, and how many votes decide")
    parser.add_argument("--context-matters", action="store_true", help="translate a source again in each context")
    parser.add_argument("--manager", metavar="USERNAME", help="the admin who manages it (default: the site's first)")
    parser.add_argument(
        "--set", action="append", default=[], type=setting, metavar="SETTING=VALUE", help="any other setting"
    )


def create(options: Namespace) -> str:
    """Create a campaign, as a draft."""
    chosen = {
        name: value for name in ("method", "policy", "currency", "context_matters") if (value := vars(options)[name])
    }
    chosen = campaigns.PRESETS.get(options.preset, {}) | chosen | dict(options.set)
    name = chosen.pop("name", options.name)
    manager = _manager(options.manager)
    campaign = campaigns.create(name, options.source, options.target, options.budget, manager, **chosen)
    return (
        f"Created {campaign.name}: {campaign.source_name} to {campaign.target_name}, {campaign.method}, "
        f"{campaign.policy}, with {format_money(options.budget, campaign.currency)}. "
        + (f"{manager.username} manages it." if manager else "The site's first admin will manage it.")
    )


def _manager(username: str | None) -> User | None:
    admins = User.objects.filter(is_staff=True, is_active=True)
    if username is None:
        return admins.order_by("-is_superuser", "pk").first()
    if is_storable(username) and (manager := admins.filter(username__iexact=username).first()):
        return manager
    raise Refused("not_found", f"There is no admin called {username!r}.")


def change(options: Namespace) -> str:
    """Change settings. Open segments are decided again."""
    return f"Changed {campaigns.change(find(options.name), **dict(options.changes)).name}."


def list_all(options: Namespace) -> str:
    """List the campaigns."""
    found = list(Campaign.objects.order_by("name"))
    width = max((len(campaign.name) for campaign in found), default=0)
    lines = [
        f"{each.name:<{width}}  {each.status:<8} {each.source_language} to {each.target_language}, {each.method}"
        for each in found
    ]
    return "\n".join(lines) or "There are no campaigns yet."


def status_options(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one line of JSON")


def status(options: Namespace) -> str:
    """Show progress, money, what is missing before launch, and what needs attention."""
    campaign = find(options.name)
    counts = dict(campaign.segments.values_list("status").annotate(models.Count("pk")).order_by("status"))
    balance = budget.balance(campaign)
    money = {"budget": balance.total, "spent": balance.spent, "reserved": balance.reserved, "left": balance.left}
    gaps = [] if campaign.launched_at else [gap.message for gap in readiness.gaps(campaign)]
    concerns, is_finished = attention.concerns(campaign), campaigns.is_finished(campaign)
    if options.json:
        needs = [{name: getattr(one, name) for name in ("code", "level", "title", "remedy")} for one in concerns]
        amounts = {name: str(to_decimal(value)) for name, value in money.items()}
        facts = {"name": campaign.name, "status": campaign.status, "segments": counts, "currency": campaign.currency}
        return json.dumps(facts | amounts | {"missing": gaps, "finished": is_finished, "concerns": needs})
    segments = ", ".join(f"{SegmentStatus(name).label.lower()} {count:,}" for name, count in counts.items())
    return "\n".join(
        [
            f"{campaign.name}: {'finished' if is_finished else campaign.status}; {campaign.method}, {campaign.policy}",
            f"Segments: {sum(counts.values()):,}" + (f" ({segments})" if counts else ""),
            "Money: " + ", ".join(f"{name} {format_money(value, campaign.currency)}" for name, value in money.items()),
            *(f"Before launch: {gap}" for gap in gaps),
            *(f"Needs attention: {concern.title}. {concern.remedy}" for concern in concerns),
        ]
    )


def invite_options(parser: ArgumentParser) -> None:
    parser.add_argument("--role", action="append", choices=Role.values, help="may be repeated (default: all roles)")
    parser.add_argument("--label", default="", help="a note on whom the link is for")
    parser.add_argument("--team", action="store_true", help="for people whom you vouch for (default: strangers)")
    parser.add_argument("--places", type=int, metavar="N", help="how many people may use it (default: any number)")


def invite(options: Namespace) -> str:
    """Print a new link by which workers join."""
    roles, label = options.role or Role.values, storable(options.label, 100)
    invitation = people.invite(find(options.name), roles, label=label, team=options.team, places=options.places)
    return address(reverse("workbench:join", args=[invitation.token]))


def launch_options(parser: ArgumentParser) -> None:
    parser.add_argument("--pilot", action="store_true", help="collect a few translations to label as gold instead")


def launch(options: Namespace) -> str:
    """Start a campaign, or go on after a pause."""
    campaign = (campaigns.start_pilot if options.pilot else campaigns.launch)(find(options.name))
    return f"{campaign.name} is {'in its pilot' if options.pilot else 'running'}."


def pause(options: Namespace) -> str:
    """Hand out no more tasks."""
    return f"{campaigns.pause(find(options.name)).name} is paused. Tasks in hand may be finished."


def budget_options(parser: ArgumentParser) -> None:
    parser.add_argument("amount", type=amount, metavar="AMOUNT", help="the new total, not an addition")


def set_budget(options: Namespace) -> str:
    """Raise or lower the budget."""
    campaign = find(options.name)
    funding.set_budget(campaign, options.amount)
    return f"The budget of {campaign.name} is {format_money(options.amount, campaign.currency)}."
