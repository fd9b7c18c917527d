"""The `cycles` method (Negri and Mehdad 2010): translate, validate, and go round again until accepted."""

from math import ceil

from marketplace import segments
from marketplace.models import UNSTARTED, Campaign, Policy, Role, Segment, SegmentStatus
from marketplace.queue import Wanted
from policies.votes.adaptive import VOTES_PER_TRANSLATION
from policies.votes.decision import Caveat, Decision, Verdict
from translation import recording
from translation.models import Translation, TranslationStatus
from workflow import ballots, panel, weighing

_CONCLUSIONS = {Verdict.ACCEPT: TranslationStatus.ACCEPTED, Verdict.REJECT: TranslationStatus.REJECTED}
# A validator who comes later is asked about these.
_THIN = {Caveat.ONE_VOTE, Caveat.SAME_VALIDATORS}
SKIPPED = (
    "Those who could take this segment have skipped it, which leaves nobody to translate it and have that checked. "
    "Invite someone else, translate it yourself, or drop it."
)


def least_cost(campaign: Campaign) -> int:
    return campaign.translation_price + panel.fewest_votes(campaign) * campaign.vote_price


def votes_to_keep(campaign: Campaign) -> int:
    """For each translation that has been bought."""
    return ceil(VOTES_PER_TRANSLATION) if campaign.policy == Policy.ADAPTIVE else campaign.votes_wanted


def likely_cost(campaign: Campaign) -> int:
    # The paper saw about half of all translations rejected. Asking the best translators first brings that down.
    if campaign.policy == Policy.ADAPTIVE:
        return round(1.4 * (campaign.translation_price + VOTES_PER_TRANSLATION * campaign.vote_price))
    return 2 * least_cost(campaign)


def reconsider(campaign: Campaign, batch: list[Segment]) -> None:
    for segment in batch:
        translations = recording.of_segment(segment.pk)
        for translation in translations:
            is_rejected = translation.status == TranslationStatus.REJECTED
            if not translation.ruled and (not is_rejected or weighing.could_be_accepted(segment, translation)):
                recording.conclude(translation, TranslationStatus.PENDING, "", None)
        advance(segment, translations)


def advance(segment: Segment, translations: list[Translation]) -> None:
    pending = [translation for translation in translations if translation.status == TranslationStatus.PENDING]
    decisions = {translation: _judge(segment, translation, translations) for translation in pending}
    # If it loses its acceptance here, its tasks come first.
    segment.urgent = segment.urgent or segment.status == SegmentStatus.ACCEPTED

    if accepted := [translation for translation in translations if translation.status == TranslationStatus.ACCEPTED]:
        best = max(accepted, key=lambda translation: (translation.chosen, translation.confidence or 0))
        recording.choose(best)
        is_thin = not _THIN.isdisjoint(best.caveats.split()) and panel.fewest_votes(segment.campaign) > 1
        segments.move(segment, SegmentStatus.ACCEPTED, explanation=best.explanation, wants_people=is_thin)
    elif undecided := [translation for translation in pending if decisions[translation].verdict == Verdict.ASK]:
        nearest = min(undecided, key=lambda translation: (not translation.chosen, decisions[translation].more_votes))
        wanted = Wanted(Role.VALIDATOR, nearest.pk, decisions[nearest].more_votes, nearest.member_id)
        segments.move(segment, SegmentStatus.VALIDATING, wanted)
    elif referred := [decision for decision in decisions.values() if decision.verdict == Verdict.REFER]:
        why = referred[0]
        segments.move(segment, SegmentStatus.STUCK, explanation=why.explanation, wants_people=why.wants_people)
    elif len(translations) - segment.cycles_forgiven >= segment.campaign.max_cycles:
        ballots.out_of_cycles(segment, translations)
    elif segment.status not in UNSTARTED and panel.is_skipped_by_all(segment):
        segments.move(segment, SegmentStatus.STUCK, explanation=SKIPPED, wants_people=True)
    else:
        segments.move(segment, SegmentStatus.TRANSLATING, Wanted(Role.TRANSLATOR, subject=len(translations) + 1))


def _judge(segment: Segment, translation: Translation, among: list[Translation]) -> Decision:
    decision = weighing.decide(segment, translation, among)
    if status := _CONCLUSIONS.get(decision.verdict):
        has_rival = any(other != translation and other.status != TranslationStatus.REJECTED for other in among)
        if status == TranslationStatus.ACCEPTED and not has_rival:
            # One write then does for accepting and choosing it.
            translation.chosen = True
        caveats = decision.caveats if status == TranslationStatus.ACCEPTED else ()
        recording.conclude(translation, status, decision.explanation, decision.confidence, caveats)
    return decision
