"""The weak or suspect grounds on which a translation was accepted, as the export and the console tell them."""

from collections import Counter
from enum import StrEnum
from typing import Any

from django.db.models import Case, Count, Exists, Expression, F, OuterRef, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Cast, Concat, Replace
from django.db.models.lookups import Exact

from marketplace.models import Campaign, Method, Role, StandingStatus
from policies.votes.decision import Caveat
from translation.models import Translation, TranslationStatus
from validation.models import Vote
from workflow.trust import audits
from workflow.trust.models import AuditItem


class Doubt(StrEnum):
    """Caveats that the votes do not record. The values are exported, so they never change."""

    FAILED_CHECKS = "failed_checks"
    FEWER_TRANSLATIONS = "fewer_translations"
    SUSPECT_WORKER = "suspect_worker"
    FAILED_AUDIT = "failed_audit"


WORDS: dict[str, str] = {
    Caveat.ONE_VOTE: "It rests on a single yes.",
    Caveat.LOW_CONFIDENCE: "The votes could not make it as sure as the campaign wants.",
    Caveat.FEWER_VOTES: "It got fewer votes than the policy asks for, since there were no more validators.",
    Caveat.SAME_VALIDATORS: "Two strangers approved it, and there was nobody else to ask.",
    Caveat.STRANGERS_ONLY: "Only strangers vouch for it, and no audit has confirmed their work.",
    Doubt.FAILED_CHECKS: "It was accepted although it fails a text check.",
    Doubt.FEWER_TRANSLATIONS: "It is the best of fewer translations than were wanted.",
    Doubt.SUSPECT_WORKER: "Its translator has since been suspended or stopped, or they or someone who voted yes shows "
    "a sign of fraud.",
    Doubt.FAILED_AUDIT: "An auditor marked it wrong.",
}


def expression(campaign: Campaign, translation: str = "", segment: str = "segment__") -> Case:
    """In a query, from the paths to a translation and its segment: its caveats, with one or more spaces between."""

    def own(**lookups: Any) -> Q:
        return Q(**{translation + name: value for name, value in lookups.items()})

    suspected = campaign.suspicions.filter(dismissed_at=None).values("member")
    suspended = campaign.standings.filter(role=Role.TRANSLATOR, status=StandingStatus.SUSPENDED).values("member")
    is_suspect = own(member__in=suspected) | own(member__in=suspended)
    # Looking up every row's votes is the one costly part, and most campaigns have no need of it.
    voters = campaign.standings.filter(role=Role.VALIDATOR, status=StandingStatus.TRUSTED, member__in=suspected)
    if voters.exists():
        approved = Vote.objects.filter(translation=OuterRef(f"{translation}id"), standing__in=voters, is_yes=True)
        is_suspect |= Q(Exists(approved))
    marked_wrong = AuditItem.objects.filter(sample__campaign=campaign, is_right=False).values("translation")
    doubts = {
        Doubt.FAILED_CHECKS: ~Q(Exact(Cast(f"{translation}failed_checks", TextField()), "[]")),
        Doubt.SUSPECT_WORKER: is_suspect,
        Doubt.FAILED_AUDIT: own(id__in=marked_wrong),
    }
    if campaign.method == Method.BEST_OF:
        doubts[Doubt.FEWER_TRANSLATIONS] = Q(**{f"{segment}shortfall__gt": ""})
    found = (Case(When(applies, then=Value(f" {doubt}")), default=Value("")) for doubt, applies in doubts.items())
    in_full = Concat(_from_votes(campaign, f"{translation}caveats", segment), *found, output_field=TextField())
    is_open_to_doubt = own(status=TranslationStatus.ACCEPTED, ruled=False)
    return Case(When(is_open_to_doubt, then=in_full), default=Value(""), output_field=TextField())


def _from_votes(campaign: Campaign, stored: str, segment: str) -> Expression | F:
    """An audit speaks for what had been accepted when it was drawn."""
    if not (drawn_at := audits.confirmed_until(campaign)):
        return F(stored)
    without: Expression | F = F(stored)
    for caveat in (Caveat.STRANGERS_ONLY, Caveat.SAME_VALIDATORS):
        without = Replace(without, Value(caveat.value), Value(""))
    return Case(When(Q(**{f"{segment}settled_at__lte": drawn_at}), then=without), default=F(stored))


def annotated(campaign: Campaign, translations: QuerySet[Translation]) -> QuerySet[Any]:
    """Each with `all_caveats`."""
    return translations.annotate(all_caveats=expression(campaign))


def of_each(campaign: Campaign, ids: list[int]) -> dict[int, list[str]]:
    rows = annotated(campaign, Translation.objects.filter(pk__in=ids)).values_list("pk", "all_caveats")
    return {pk: text.split() for pk, text in rows}


def counts(campaign: Campaign) -> Counter[str]:
    """Of the corpus's distinct segments, by caveat. Those with none are under ""."""
    found: Counter[str] = Counter()
    for text, count in annotated(campaign, audits.accepted(campaign)).values_list("all_caveats").annotate(Count("pk")):
        found.update(dict.fromkeys(text.split() or [""], count))
    return found
