"""Putting a translation's votes before the campaign's policy."""

from collections.abc import Hashable
from dataclasses import replace
from datetime import datetime, timedelta
from fractions import Fraction
from typing import Any

from django.db.models import Exists, FilteredRelation, OuterRef, Q, QuerySet

from marketplace import clock, compiled, queue
from marketplace.models import Campaign, Method, Policy, Role, Segment, StandingStatus
from marketplace.queue import Wanted
from policies.votes import adaptive, fixed
from policies.votes.cases import Cast, as_one_voice
from policies.votes.chance import Crowd, RatedVote, Signs, Validator, before_votes
from policies.votes.decision import Decision, Verdict
from translation.models import Translation
from validation import votes
from validation.confidence import WeightedVote
from validation.models import Vote
from workflow import lessons

MOST_STALLED = 200
PAIR_AS_ONE = "Two validators who often approve this translator's work counted as one."
PAIR_UNCHECKED = "Two of the validators often approve this translator's work, and nobody else was left to ask."


def decide(segment: Segment, translation: Translation) -> Decision:
    campaign = segment.campaign
    if campaign.policy == Policy.ADAPTIVE:
        return _adaptive(segment, translation)
    cast = votes.counted(translation.pk)
    return fixed.decide(cast, campaign.votes_wanted, campaign.accept_above_percent)


def could_be_accepted(segment: Segment, translation: Translation) -> bool:
    """Whether the votes that count now, with any more that the policy would buy, could save a rejected translation."""
    campaign = segment.campaign
    if campaign.policy == Policy.ADAPTIVE:
        return _adaptive(segment, translation).verdict != Verdict.REJECT
    cast = votes.counted(translation.pk)
    at_best = cast + [WeightedVote(True, Fraction(1))] * (campaign.votes_wanted - len(cast))
    return fixed.decide(at_best, campaign.votes_wanted, campaign.accept_above_percent).verdict == Verdict.ACCEPT


def _adaptive(segment: Segment, translation: Translation) -> Decision:
    campaign = segment.campaign
    rows = _trusted_votes(translation.pk)
    if not rows:
        return Decision(Verdict.ASK, 0, "Waiting for the first vote.", more_votes=1)
    cast, validators = _votes_in(rows)
    *_, author_rating, usual_pair = rows[0]
    lesson = lessons.current(campaign)
    crowd = Crowd(**lesson.crowd)
    signs = Signs.of(segment.source, translation.cycle, translation.failed_checks, translation.score)
    prior = before_votes(lesson.new_translator if author_rating is None else author_rating, signs, crowd)
    terms = adaptive.Terms(campaign.precision_wanted, _translation_in_votes(campaign))

    def weigh(counted: list[Cast], *, can_ask: bool = True) -> Decision:
        rated = [RatedVote(vote.is_yes, validators[vote.voter]) for vote in counted]
        return adaptive.decide(prior, rated, crowd, terms, can_ask=can_ask)

    independent = as_one_voice(cast, usual_pair or ())
    decision = weigh(independent)
    is_contested, has_pair = not all(vote.is_yes for vote in cast), independent != cast
    note = PAIR_AS_ONE
    # With nobody left to ask, a split is settled as it stands and the usual pair have to be believed. A
    # translation that nobody has faulted waits: a new one would meet the same few validators.
    if decision.verdict == Verdict.ASK and (is_contested or has_pair) and not _someone_can_vote(segment, translation):
        decision, note = weigh(cast, can_ask=not is_contested), PAIR_UNCHECKED
    if decision.verdict != Verdict.ASK:
        lessons.renew_if_stale(lesson)
    return replace(decision, explanation=f"{decision.explanation} {note}") if has_pair else decision


def _votes_in(rows: list[Any]) -> tuple[list[Cast], dict[Hashable, Validator]]:
    cast = []
    validators: dict[Hashable, Validator] = {}
    for pk, is_yes, member, right, answered, on_good, on_bad, *_ in rows:
        cast.append(Cast(member, is_yes, pk))
        validators[member] = Validator.from_gold(right, answered) if on_good is None else Validator(on_good, on_bad)
    return cast, validators


@compiled.select
def _trusted_votes(translation_id: int) -> QuerySet[Vote, Any]:
    """Each with its voter's record, and then its author's rating."""
    voter = ("member", "gold_right", "gold_answered", "rating__on_good", "rating__on_bad")
    trusted = Vote.objects.filter(translation=translation_id, standing__status=StandingStatus.TRUSTED)
    author = FilteredRelation(
        "translation__member__standings", condition=Q(translation__member__standings__role=Role.TRANSLATOR)
    )
    fields = [*(f"standing__{field}" for field in voter), "author__rating__mean", "author__rating__usual_pair"]
    return trusted.annotate(author=author).order_by("pk").values_list("pk", "is_yes", *fields)


def _translation_in_votes(campaign: Campaign) -> float:
    """Volunteers are paid nothing, but their time is still worth saving in the usual proportion."""
    if not (campaign.vote_price and campaign.translation_price):
        return adaptive.Terms().translation_in_votes
    return campaign.translation_price / campaign.vote_price


def _someone_can_vote(segment: Segment, translation: Translation) -> bool:
    wanted = Wanted(Role.VALIDATOR, translation.pk, author_id=translation.member_id)
    return queue.someone_could_answer(segment, wanted, since=_waited_for_since(segment.campaign))


def _waited_for_since(campaign: Campaign) -> datetime:
    return clock.now() - timedelta(hours=campaign.patience_hours)


def stalled(campaign: Campaign) -> list[int]:
    """Ids of segments that may be waiting for a deciding vote from someone who has since left."""
    is_adaptive = (campaign.method, campaign.policy) == (Method.CYCLES, Policy.ADAPTIVE)
    if not is_adaptive or not queue.present(campaign, Role.VALIDATOR).exists():
        return []
    cast = Vote.objects.filter(translation=OuterRef("subject"))
    is_split_or_seconded = Exists(cast.filter(is_yes=False)) | Exists(cast.order_by("pk")[1:])
    waiting = queue.unreachable(campaign, Role.VALIDATOR).filter(queued_at__lt=_waited_for_since(campaign))
    return list(waiting.filter(is_split_or_seconded).values_list("segment", flat=True)[:MOST_STALLED])
