"""Putting a translation's votes before the campaign's policy, with the people who are left to ask."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from django.db.models import FilteredRelation, Q, QuerySet

from marketplace import availability, compiled, queue
from marketplace.availability import Person
from marketplace.models import Campaign, Policy, Role, Segment, SegmentStatus, StandingStatus
from marketplace.queue import Wanted
from policies.votes import adaptive, fixed
from policies.votes.cases import Cast, as_one_voice
from policies.votes.chance import Crowd, RatedVote, Signs, Validator, before_votes
from policies.votes.decision import FEWEST_YES, Caveat, Decision, Verdict
from translation.models import Translation
from validation.confidence import WeightedVote, trust
from validation.models import Vote
from validation.votes import DOUBTED_RUN
from workflow import junk_verdicts, lessons, panel

PAIR_AS_ONE = "Two validators who often approve this translator's work counted as one."
PAIR_UNCHECKED = "Two of the validators often approve this translator's work, and nobody else was left to ask."
ALL_SKIPPED = "Everyone who could validate this translation has skipped it. Invite someone else, or decide it yourself."


class _Vote(NamedTuple):
    is_yes: bool
    member: int
    voter: int
    is_team: bool
    gold_right: int
    gold_answered: int
    noes_running: int
    has_passed_a_yes: bool
    on_good: float | None
    on_bad: float | None

    @property
    def rated(self) -> RatedVote:
        if not (self.is_yes or self.is_team or self.has_passed_a_yes) and self.noes_running >= DOUBTED_RUN:
            return RatedVote(self.is_yes, Validator(0.5, 0.5))
        if self.on_good is None or self.on_bad is None:
            return RatedVote(self.is_yes, Validator.from_gold(self.gold_right, self.gold_answered))
        return RatedVote(self.is_yes, Validator(self.on_good, self.on_bad))

    @property
    def weighted(self) -> WeightedVote:
        return WeightedVote(self.is_yes, trust(self.gold_right, self.gold_answered))


class _Author(NamedTuple):
    voter: int | None = None
    is_team: bool | None = None
    checks_overruled: bool | None = None
    rating: float | None = None
    usual_pair: list[int] | None = None


@dataclass(frozen=True)
class _Poll:
    """The votes that count on one translation: each voter's first, and none from its author's other accounts."""

    segment: Segment
    translation: Translation
    votes: list[_Vote]
    author: _Author

    @classmethod
    def of(cls, segment: Segment, translation: Translation) -> "_Poll":
        rows, split = _trusted_votes(translation.pk), len(_Vote._fields)
        author = _Author(*rows[0][split:]) if rows else _Author()
        by_voter = {vote.voter: vote for vote in (_Vote(*row[:split]) for row in reversed(rows))}
        return cls(segment, translation, [vote for vote in by_voter.values() if vote.voter != author.voter], author)

    @property
    def campaign(self) -> Campaign:
        return self.segment.campaign

    @property
    def has_team_yes(self) -> bool:
        return any(vote.is_yes and vote.is_team for vote in self.votes)

    def voters_left(self) -> int | None:
        """None where it takes people who have yet to join, so that it can only wait for them."""
        campaign, translation = self.campaign, self.translation
        most = max(adaptive.MOST_VOTES, panel.fewest_votes(campaign))
        able = queue.able_to_answer(
            self.segment, Wanted(Role.VALIDATOR, translation.pk, 1, translation.member_id), most
        )
        known = [Person(vote.voter, vote.is_team) for vote in self.votes] + [Person(voter, False) for voter in able]
        if panel.suffice(campaign, known, None):
            return len(able)
        author = availability.person_of(translation.member) if translation.member else None
        return len(able) if panel.suffice(campaign, panel.validators(campaign), author) else None


def decide(segment: Segment, translation: Translation, among: list[Translation]) -> Decision:
    poll = _Poll.of(segment, translation)
    if not poll.votes:
        if refused := junk_verdicts.before_votes(segment.campaign, translation):
            return refused
        # A translation is bought only if someone could validate it.
        is_fresh = segment.status == SegmentStatus.TRANSLATING
        if not is_fresh and poll.voters_left() == 0:
            return Decision(Verdict.REFER, 0, ALL_SKIPPED, wants_people=True)
        return Decision(Verdict.ASK, 0, "Waiting for the first vote.", _first_votes(segment.campaign))
    decision = _by_policy(poll, None)
    if decision.verdict == Verdict.ASK and (left := poll.voters_left()) is not None:
        decision = _by_policy(poll, left)
    if segment.campaign.policy == Policy.ADAPTIVE:
        lessons.renew_if_stale(lessons.current(segment.campaign))
    return _on_its_grounds(poll, decision, among) if decision.verdict == Verdict.ACCEPT else decision


def could_be_accepted(segment: Segment, translation: Translation) -> bool:
    """Whether the votes that count now, with any more that the policy would buy, could save a rejected translation."""
    poll, campaign = _Poll.of(segment, translation), segment.campaign
    if campaign.policy == Policy.ADAPTIVE:
        return not poll.votes or _adaptive(poll, None).verdict != Verdict.REJECT
    cast = [vote.weighted for vote in poll.votes]
    at_best = cast + [WeightedVote(True, Fraction(1))] * (campaign.votes_wanted - len(cast))
    return fixed.decide(at_best, campaign.votes_wanted, campaign.accept_above_percent).verdict == Verdict.ACCEPT


def _first_votes(campaign: Campaign) -> int:
    return 1 if campaign.policy == Policy.ADAPTIVE else campaign.votes_wanted


def _by_policy(poll: _Poll, voters_left: int | None) -> Decision:
    campaign = poll.campaign
    if campaign.policy == Policy.ADAPTIVE:
        return _adaptive(poll, voters_left)
    cast = [vote.weighted for vote in poll.votes]
    return fixed.decide(cast, campaign.votes_wanted, campaign.accept_above_percent, voters_left)


def _adaptive(poll: _Poll, voters_left: int | None) -> Decision:
    campaign, translation, lesson = poll.campaign, poll.translation, lessons.current(poll.campaign)
    crowd = Crowd(**lesson.crowd)
    signs = Signs.of(poll.segment.source, translation.cycle, translation.failed_checks, translation.score)
    prior = before_votes(lesson.new_translator if poll.author.rating is None else poll.author.rating, signs, crowd)
    is_team = all(vote.is_team for vote in poll.votes)
    terms = adaptive.Terms(campaign.precision_wanted, _translation_in_votes(campaign), is_team)

    pair = {vote.member for vote in poll.votes if not vote.is_team} & set(poll.author.usual_pair or ())
    heard = {cast.voter for cast in as_one_voice([Cast(vote.member, vote.is_yes, 0) for vote in poll.votes], pair)}
    has_pair = len(heard) < len(poll.votes)
    # With nobody left to ask and nobody against them, the usual pair have to be believed.
    is_believed = voters_left == 0 and all(vote.is_yes for vote in poll.votes)
    counted = [vote.rated for vote in poll.votes if is_believed or vote.member in heard]
    decision = adaptive.decide(
        prior, counted, crowd, terms, adaptive.MOST_VOTES if voters_left is None else voters_left
    )
    if not has_pair:
        return decision
    note, caveats = (PAIR_UNCHECKED, (Caveat.SAME_VALIDATORS,)) if is_believed else (PAIR_AS_ONE, ())
    return replace(decision, explanation=f"{decision.explanation} {note}", caveats=decision.caveats + caveats)


def _on_its_grounds(poll: _Poll, accepted: Decision, among: list[Translation]) -> Decision:
    """Say what an acceptance rests on, and withhold one that strangers cannot give by themselves."""
    translation, author = poll.translation, poll.author
    is_vouched_for = poll.has_team_yes or bool(author.is_team)
    is_doubted = not (is_vouched_for or author.checks_overruled)
    if is_doubted and (withheld := junk_verdicts.after_approval(translation, among, accepted.confidence)):
        return withheld
    if not poll.has_team_yes and poll.campaign.policy == Policy.ADAPTIVE and accepted.confidence < 0.5:
        doubt = "Left to you: nobody said no, but their votes show too little, and it is more likely wrong than right."
        return Decision(Verdict.REFER, accepted.confidence, doubt, wants_people=True)
    is_alone = sum(vote.is_yes for vote in poll.votes) == 1
    others = panel.FEW_STRANGERS if is_vouched_for else poll.voters_left() or 0
    if others < panel.FEW_STRANGERS and panel.is_doubted(poll.campaign):
        return Decision(Verdict.ASK, accepted.confidence, "Waiting for a vote from someone new.", more_votes=1)
    is_closed_circle = len(poll.votes) == FEWEST_YES and not (others or is_alone)
    grounds = {
        Caveat.ONE_VOTE: is_alone,
        Caveat.SAME_VALIDATORS: is_closed_circle,
        Caveat.STRANGERS_ONLY: not is_vouched_for,
    }
    return replace(accepted, caveats=tuple(one for one in Caveat if grounds.get(one) or one in accepted.caveats))


@compiled.select
def _trusted_votes(translation_id: int) -> QuerySet[Vote, Any]:
    """Each as the fields of `_Vote`, and then of `_Author`."""
    trusted = Vote.objects.filter(translation=translation_id, standing__status=StandingStatus.TRUSTED).annotate(
        author=FilteredRelation(
            "translation__member__standings", condition=Q(translation__member__standings__role=Role.TRANSLATOR)
        )
    )
    record = (
        "member__team",
        "gold_right",
        "gold_answered",
        "noes_running",
        "has_passed_a_yes",
        "rating__on_good",
        "rating__on_bad",
    )
    return trusted.order_by("pk").values_list(
        *("is_yes", "standing__member", availability.voter_of("standing__member")),
        *(f"standing__{field}" for field in record),
        *(availability.voter_of("translation__member"), "translation__member__team"),
        *("author__checks_overruled", "author__rating__mean", "author__rating__usual_pair"),
    )


def _translation_in_votes(campaign: Campaign) -> float:
    """Volunteers are paid nothing, but their time is still worth saving in the usual proportion."""
    if not (campaign.vote_price and campaign.translation_price):
        return adaptive.Terms().translation_in_votes
    return campaign.translation_price / campaign.vote_price
