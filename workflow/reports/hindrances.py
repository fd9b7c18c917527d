"""What holds a campaign's work up: the job runner, money, people, gold and segments."""

from collections import Counter
from collections.abc import Iterator

from babel.numbers import get_currency_precision

from marketplace import regions
from marketplace.amounts import MILLION, format_money
from marketplace.flags import open_flags
from marketplace.models import Campaign, CampaignStatus, Role, SegmentStatus, StandingStatus
from marketplace.regions import RegionProblem
from workflow import generated_gold, jobs
from workflow.reports import missing_people, shortages
from workflow.reports.concern import Concern, Level, counted
from workflow.reports.overview import Overview

REGION_PROBLEMS: dict[str, str] = {
    RegionProblem.DECLARED: "declared a country that is not allowed",
    RegionProblem.ADDRESS: "connected from a country that is not allowed",
    RegionProblem.UNKNOWN_ADDRESS: "connected from an address of unknown country, as on a private network or proxy",
}


def of_work(campaign: Campaign, figures: Overview) -> Iterator[Concern]:
    yield from _runner()
    yield from _regions(campaign)
    yield from _segments(campaign, figures)
    yield from _pay(campaign, figures)
    if campaign.launched_at and figures.progress.open:
        yield from _budget(campaign, figures)
        yield from _gold(campaign)
    if campaign.status == CampaignStatus.RUNNING and figures.progress.open:
        yield from missing_people.concerns(campaign)


def _runner() -> Iterator[Concern]:
    if not jobs.runner_is_up():
        remedy = (
            "Workers can go on, but scoring, imports and deciding segments again all wait. "
            "Ask whoever runs this site to restart it."
        )
        yield Concern("runner_down", Level.BAD, "The job runner is down", remedy)


def _budget(campaign: Campaign, figures: Overview) -> Iterator[Concern]:
    # What a lease holds may yet come back.
    free = figures.balance.total - figures.balance.spent
    needs = shortages.needs(campaign, free)
    unmet = [need for need in needs if need.amount > free]
    if unmet and unmet == needs and not figures.balance.reserved:
        code, level, title = "budget_spent", Level.BAD, "The budget has run out"
    elif figures.shortfall:
        code, level, title = "budget_short", Level.WARN, "The budget will not cover every segment"
    elif unmet or shortages.cannot_start_more(campaign):
        code, level, title = "budget_short", Level.WARN, "Some segments are waiting for money"
    else:
        return
    told = []
    if unmet:
        what = "a quiz, which the next task needs" if any(need.is_for_quiz for need in unmet) else "the next task"
        told.append(f"The {format_money(free, campaign.currency)} that is left cannot pay for {what}.")
    if lacking := max([figures.shortfall, *(need.amount - free for need in unmet)]):
        # Upwards, so that a fraction of a cent is not "$0.00 more".
        unit = MILLION // 10 ** get_currency_precision(campaign.currency)
        more = format_money(lacking + -lacking % unit, campaign.currency)
        told.append(f"Finishing {counted(figures.progress.open, 'segment')} needs about {more} more.")
    else:
        told.append("What is left is kept for the segments under way, so no new one starts until they are settled.")
    yield Concern(code, level, title, " ".join(told), "pay", "Raise the budget")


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
    # Decoys never run out.
    roles = [role for role in Role if not generated_gold.applies_to(campaign, role)]
    without = campaign.standings.filter(out_of_gold=True, role__in=roles).exclude(status=StandingStatus.SUSPENDED)
    statuses = dict(without.values_list("member", "status"))
    if statuses:
        title = f"{counted(len(statuses), 'worker')} out of gold"
        in_quiz = StandingStatus.QUIZ in statuses.values()
        effect = "some cannot finish the quiz" if in_quiz else "they go on working untested"
        yield Concern("out_of_gold", Level.WARN, title, f"They have seen every unit, so {effect}.", "gold", "Add gold")


def _why_stuck(campaign: Campaign, stuck: int) -> str:
    for_people = min(campaign.segments.filter(wants_people=True, status=SegmentStatus.STUCK).count(), stuck)
    causes = {
        "all who could take the next step have skipped it or had their say, so invite someone else.": for_people,
        "the workers gave no translation that could be accepted.": stuck - for_people,
    }
    told = [
        cause.capitalize() if count == stuck else f"For {count:,}, {cause}" for cause, count in causes.items() if count
    ]
    return " ".join([*told, "You can accept a translation, write your own, reopen or drop the segment."])


def _segments(campaign: Campaign, figures: Overview) -> Iterator[Concern]:
    if stuck := figures.progress.stuck:
        title, remedy = f"{counted(stuck, 'segment')} stuck", _why_stuck(campaign, stuck)
        yield Concern("stuck", Level.WARN, title, remedy, "segments", "Decide them", {"status": "stuck"})
    if flagged := open_flags(campaign).filter(lease__segment__isnull=False).values("lease__segment").distinct().count():
        remedy = "Workers report something wrong with the source. Drop the segment, or close the flag."
        title = f"{counted(flagged, 'segment')} flagged"
        yield Concern("flagged", Level.WARN, title, remedy, "segments", "Read the flags", {"status": "flagged"})
    if flagged := open_flags(campaign).filter(lease__segment=None).values("lease__gold").distinct().count():
        remedy = (
            "Workers report something wrong with it. Confirm, correct or retire the unit. A decoy can only be retired."
        )
        title = f"{counted(flagged, 'gold unit')} flagged"
        yield Concern("gold_flagged", Level.WARN, title, remedy, "gold", "Read the flags", {"show": "flagged"})
