"""What holds a campaign's work up: the job runner, money, people, gold and segments."""

from collections import Counter
from collections.abc import Iterator

from babel.numbers import get_currency_precision

from marketplace import availability, queue, regions
from marketplace.amounts import MILLION, format_money
from marketplace.flags import open_flags
from marketplace.models import Campaign, CampaignStatus, Role, StandingStatus
from marketplace.regions import RegionProblem
from workflow import jobs, readiness
from workflow.methods import rules_of
from workflow.reports.concern import Concern, Level, counted
from workflow.reports.overview import Overview

REGION_PROBLEMS: dict[str, str] = {
    RegionProblem.DECLARED: "declared a country that is not allowed",
    RegionProblem.ADDRESS: "connected from a country that is not allowed",
    RegionProblem.UNKNOWN_ADDRESS: "connected from an address of unknown country, as on a private network or proxy",
}
# Finding them is slow, and the remedy is the same for any number.
UNREACHABLE_COUNTED = 100


def of_work(campaign: Campaign, figures: Overview) -> Iterator[Concern]:
    yield from _runner()
    yield from _regions(campaign)
    yield from _segments(campaign, figures)
    yield from _pay(campaign, figures)
    if campaign.launched_at and figures.progress.open:
        yield from _budget(campaign, figures)
        yield from _gold(campaign)
    if campaign.status == CampaignStatus.RUNNING and figures.progress.open:
        yield from _people(campaign)


def _runner() -> Iterator[Concern]:
    if not jobs.runner_is_up():
        remedy = (
            "Workers can go on, but scoring, imports and deciding segments again all wait. "
            "Ask whoever runs this site to restart it."
        )
        yield Concern("runner_down", Level.BAD, "The job runner is down", remedy)


def _budget(campaign: Campaign, figures: Overview) -> Iterator[Concern]:
    balance, left = figures.balance, counted(figures.progress.open, "segment")
    # Upwards, so that a fraction of a cent is not "$0.00 more".
    unit = MILLION // 10 ** get_currency_precision(campaign.currency)
    more = format_money(figures.shortfall + -figures.shortfall % unit, campaign.currency)
    if balance.total - balance.spent < rules_of(campaign).least_cost(campaign) and figures.shortfall:
        code, level, title = "budget_spent", Level.BAD, "The budget has run out"
    elif figures.shortfall:
        code, level, title = "budget_short", Level.WARN, "The budget will not cover every segment"
    else:
        return
    yield Concern(code, level, title, f"Finishing {left} needs about {more} more.", "pay", "Raise the budget")


def _pay(campaign: Campaign, figures: Overview) -> Iterator[Concern]:
    rate = figures.median_hourly_rate
    if rate is not None and rate < campaign.hourly_floor:
        earned, floor = (format_money(one, campaign.currency, exact=False) for one in (rate, campaign.hourly_floor))
        remedy = f"The median worker earns {earned} an hour, and your floor is {floor}. Raise prices or pay bonuses."
        yield Concern("low_pay", Level.WARN, "Pay is below your floor", remedy, "pay", "Change the prices")


def _regions(campaign: Campaign) -> Iterator[Concern]:
    if not any(campaign.countries.values()):
        return
    standings = campaign.standings.filter(member__user__isnull=False).exclude(status=StandingStatus.SUSPENDED)
    refused = {
        (standing.member_id, problem)
        for standing in standings.select_related("member__campaign")
        if (problem := regions.region_problem(standing.member, standing.role))
    }
    if refused:
        causes = Counter(problem for _, problem in refused)
        why = "; ".join(f"{count:,} {REGION_PROBLEMS[problem]}" for problem, count in sorted(causes.items()))
        title = f"{counted(len(dict(refused)), 'worker')} refused for region"
        remedy = f"{why}. Admit those you know, or allow more countries."
        yield Concern("region", Level.WARN, title, remedy, "workers", "See who", {"show": "refused"})


def _gold(campaign: Campaign) -> Iterator[Concern]:
    without = campaign.standings.filter(out_of_gold=True).exclude(status=StandingStatus.SUSPENDED)
    statuses = dict(without.values_list("member", "status"))
    if statuses:
        title = f"{counted(len(statuses), 'worker')} out of gold"
        in_quiz = StandingStatus.QUIZ in statuses.values()
        effect = "some cannot finish the quiz" if in_quiz else "they go on working untested"
        yield Concern("out_of_gold", Level.WARN, title, f"They have seen every unit, so {effect}.", "gold", "Add gold")


def _people(campaign: Campaign) -> Iterator[Concern]:
    if lacking := readiness.people_gaps(campaign):
        remedy = " ".join(gap.message for gap in lacking)
        yield Concern("too_few_workers", Level.WARN, "More workers are needed", remedy, "invitations", "Invite workers")
    elif not any(availability.present(campaign, role).exists() for role in Role):
        remedy = f"No worker has asked for a task in the last {counted(campaign.presence_minutes, 'minute')}."
        yield Concern("nobody_present", Level.INFO, "Nobody is working now", remedy, "invitations", "Invite workers")
        return
    for role in Role:
        tasks = queue.unreachable(campaign, role)[:UNREACHABLE_COUNTED].values_list("segment", flat=True)
        if segments := set(tasks):
            amount = "Many segments" if len(tasks) == UNREACHABLE_COUNTED else counted(len(segments), "segment")
            remedy = f"No {role} who is here now may take them. Bring in another, or settle them yourself."
            title, query = f"{amount} waiting for a new {role}", {"status": "unreachable"}
            yield Concern(f"unreachable_{role}", Level.WARN, title, remedy, "segments", "See them", query)


def _segments(campaign: Campaign, figures: Overview) -> Iterator[Concern]:
    if stuck := figures.progress.stuck:
        remedy = "No translation was accepted. Accept one, write your own, reopen or drop the segment."
        title = f"{counted(stuck, 'segment')} stuck"
        yield Concern("stuck", Level.WARN, title, remedy, "segments", "Decide them", {"status": "stuck"})
    if flagged := open_flags(campaign).filter(lease__segment__isnull=False).values("lease__segment").distinct().count():
        remedy = "Workers report something wrong with the source. Drop the segment, or close the flag."
        title = f"{counted(flagged, 'segment')} flagged"
        yield Concern("flagged", Level.WARN, title, remedy, "segments", "Read the flags", {"status": "flagged"})
    if flagged := open_flags(campaign).filter(lease__segment=None).values("lease__gold").distinct().count():
        remedy = "Workers report something wrong with it. Correct or retire the unit, or close the flag."
        title = f"{counted(flagged, 'gold unit')} flagged"
        yield Concern("gold_flagged", Level.WARN, title, remedy, "gold", "Read the flags", {"show": "flagged"})
