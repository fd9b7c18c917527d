"""What a data card says about how the corpus was made. Every figure is counted from the campaign's own rows."""

from django.db.models import Avg, Count, Q, Sum

from formats.huggingface import Facts
from marketplace import budget
from marketplace.amounts import format_money
from marketplace.models import (
    Campaign,
    GoldAnswer,
    GoldKind,
    GoldState,
    LeaseKind,
    MachineTranslationRule,
    Method,
    Role,
    SegmentStatus,
    StandingStatus,
)
from translation.models import Origin
from validation.votes import NO
from workflow.reports import tallies
from workflow.reports.pay import median_hourly_rate
from workflow.trust import audits, caveats
from workflow.trust.agreement import agreement

METHODS = {
    Method.CYCLES: "Each segment was translated and put to a vote, again and again until a translation was accepted "
    "(Negri and Mehdad 2010).",
    Method.BEST_OF: "Each segment got up to {campaign.max_translations} translations, and the best was kept (Gao).",
}
ANSWERS = {Role.TRANSLATOR: "translation", Role.VALIDATOR: "vote", Role.RANKER: "ballot"}
ORIGINS = {
    Origin.WORKER: "Written by workers",
    Origin.POST_EDITED: "Post-edited from a machine's draft",
    Origin.IMPORTED: "Imported from earlier work",
    Origin.ADMIN: "Supplied or corrected by the admin",
}


def facts(campaign: Campaign) -> Facts:
    return {
        "Method": _method(campaign),
        "Workers and pay": _work(campaign),
        "Measured quality": _quality(campaign),
        "Caveats": _caveats(campaign),
    }


def _method(campaign: Campaign) -> dict[str, str]:
    origins = audits.accepted(campaign).values_list("origin").annotate(Count("pk")).order_by("origin")
    return {
        "Method": f"{campaign.method}. {METHODS[Method(campaign.method)].format(campaign=campaign)}",
        "Policy": campaign.policy,
        "Rule": MachineTranslationRule(campaign.machine_translation).label,
    } | {ORIGINS[origin]: f"{count:,}" for origin, count in origins}


def _work(campaign: Campaign) -> dict[str, str]:
    everything = tallies.of(campaign.members.all())
    on_tasks = [tally for tally in everything if tally.kind == LeaseKind.TASK]
    everyone = {tally.member_id for tally in on_tasks}
    team = everyone.intersection(campaign.members.filter(team=True).values_list("pk", flat=True))
    found = {
        "Workers": f"{len(everyone):,}",
        "Of them, in the admin's team": f"{len(team):,}",
        "Of them, strangers": f"{len(everyone - team):,}",
    }
    for role, noun in ANSWERS.items():
        if own := [tally for tally in on_tasks if tally.role == role]:
            workers, count = len({tally.member_id for tally in own}), sum(tally.count for tally in own)
            mean = format_money(round(sum(tally.paid for tally in own) / count), campaign.currency)
            found[f"{role.value.title()}s"] = f"{workers:,}, who gave {count:,} {noun}s at a mean of {mean}"
    if rate := median_hourly_rate(everything):
        hourly = format_money(rate, campaign.currency, exact=False)
        found["Median worker's pay for an hour on tasks"] = hourly
    spent = budget.balance(campaign).spent
    return found | {"Earned in all, with quizzes, gold and bonuses": format_money(spent, campaign.currency)}


def _quality(campaign: Campaign) -> dict[str, str]:
    segments = campaign.segments.filter(original=None)
    accepted = segments.filter(status=SegmentStatus.ACCEPTED).count()
    found = {"Distinct segments accepted": f"{accepted:,} of {segments.count():,}"}
    found["Precision, judged on a random sample"] = _precision(audits.precision(campaign))
    if agreed := agreement(campaign):
        alpha = "" if agreed.alpha is None else f", Krippendorff's alpha {agreed.alpha:.2f}"
        found["Agreement between validators"] = f"{agreed.observed:.1%}{alpha}, on {agreed.translations:,} translations"
    if (confidence := audits.accepted(campaign).aggregate(mean=Avg("confidence"))["mean"]) is not None:
        found["Mean confidence from the votes"] = f"{confidence:.1%}"
    for role in (Role.VALIDATOR, Role.RANKER):
        trusted = campaign.standings.filter(role=role, status=StandingStatus.TRUSTED)
        gold = trusted.aggregate(right=Sum("gold_right"), answered=Sum("gold_answered"))
        if gold["answered"]:
            accuracy = f"{gold['right'] / gold['answered']:.1%} of {gold['answered']:,} answers"
            found[f"Trusted {role.value}s' accuracy on gold"] = accuracy
    decoys = GoldAnswer.objects.filter(gold__campaign=campaign, gold__kind=GoldKind.GENERATED, gold__answer=NO)
    asked = decoys.filter(gold__state=GoldState.ACTIVE).aggregate(all=Count("pk"), caught=Count("pk", Q(given=NO)))
    if asked["all"]:
        found["Decoys, made wrong on purpose, that workers caught"] = f"{asked['caught']:,} of {asked['all']:,}"
    return found


def _caveats(campaign: Campaign) -> dict[str, str]:
    counts = caveats.counts(campaign)
    found = {name: f"{counts[name]:,}. {words}" for name, words in caveats.WORDS.items() if counts[name]}
    return {"Distinct segments accepted with none": f"{counts['']:,}"} | found


def _precision(audit: audits.Precision | None) -> str:
    if audit is None:
        return "not measured"
    return (
        f"{audit.share:.1%} (95% interval {audit.low:.1%} to {audit.high:.1%}); "
        f"{audit.judged:,} judged of the {audit.population:,} accepted by {audit.drawn_at:%Y-%m-%d}"
    )
