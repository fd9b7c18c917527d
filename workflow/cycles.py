"""The `cycles` method (Negri and Mehdad 2010): translate, validate, and go round again until accepted."""

from fractions import Fraction

from marketplace import segments
from marketplace.models import Campaign, Role, Segment, SegmentStatus
from marketplace.queue import Wanted
from translation import recording
from translation.models import Translation, TranslationStatus
from validation import votes
from validation.confidence import WeightedVote, confidence


def least_cost(campaign: Campaign) -> int:
    return campaign.translation_price + campaign.votes_wanted * campaign.vote_price


def likely_cost(campaign: Campaign) -> int:
    # The paper saw about half of all translations rejected.
    return 2 * least_cost(campaign)


def advance(segment: Segment) -> None:
    _decide(segment, list(segment.translations.order_by("cycle")))


def reconsider(campaign: Campaign, batch: list[Segment]) -> None:
    for segment in batch:
        translations = list(segment.translations.order_by("cycle"))
        counted = votes.counted([translation.pk for translation in translations])
        for translation in translations:
            if not translation.ruled and _deserves_another_look(campaign, translation, counted[translation.pk]):
                recording.conclude(translation, TranslationStatus.PENDING, "", None)
        _decide(segment, translations)


def _deserves_another_look(campaign: Campaign, translation: Translation, cast: list[WeightedVote]) -> bool:
    """An accepted translation always; a rejected one only if the votes that it lacks could still save it."""
    if translation.status != TranslationStatus.REJECTED:
        return True
    lacking = [WeightedVote(True, Fraction(1))] * (campaign.votes_wanted - len(cast))
    return confidence(cast + lacking) > Fraction(campaign.accept_above_percent, 100)


def _decide(segment: Segment, translations: list[Translation]) -> None:
    campaign = segment.campaign
    pending = [translation for translation in translations if translation.status == TranslationStatus.PENDING]
    counted = votes.counted([translation.pk for translation in pending]) if pending else {}
    lacking = {translation: _judge(campaign, translation, counted[translation.pk]) for translation in pending}
    # If it loses its acceptance here, its tasks come first.
    segment.urgent = segment.urgent or segment.status == SegmentStatus.ACCEPTED

    if accepted := [translation for translation in translations if translation.status == TranslationStatus.ACCEPTED]:
        best = max(accepted, key=lambda translation: (translation.chosen, translation.confidence or 0))
        recording.choose(best)
        segments.move(segment, SegmentStatus.ACCEPTED, explanation=best.explanation)
    elif undecided := [translation for translation in pending if lacking[translation]]:
        nearest = min(undecided, key=lambda translation: (not translation.chosen, lacking[translation]))
        wanted = Wanted(Role.VALIDATOR, nearest.pk, lacking[nearest], nearest.member_id)
        segments.move(segment, SegmentStatus.VALIDATING, wanted)
    elif len(translations) - segment.cycles_forgiven < campaign.max_cycles:
        segments.move(segment, SegmentStatus.TRANSLATING, Wanted(Role.TRANSLATOR, subject=len(translations) + 1))
    else:
        segments.move(segment, SegmentStatus.STUCK, explanation=f"All {len(translations)} translations were rejected.")


def _judge(campaign: Campaign, translation: Translation, cast: list[WeightedVote]) -> int:
    """Accept or reject the translation, or return how many more votes to buy."""
    if len(cast) < campaign.votes_wanted:
        return campaign.votes_wanted - len(cast)
    sureness = confidence(cast)
    is_accepted = sureness > Fraction(campaign.accept_above_percent, 100)
    status = TranslationStatus.ACCEPTED if is_accepted else TranslationStatus.REJECTED
    explanation = f"{status.label} at {float(sureness):.1%} after {len(cast)} votes."
    recording.conclude(translation, status, explanation, float(sureness))
    return 0
