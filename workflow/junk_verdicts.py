"""What becomes of a stranger's translation that is plain junk by the text checks. Strangers cannot accept it alone."""

from marketplace import availability
from marketplace.models import Campaign, CampaignStatus, Role
from policies.votes.decision import Decision, Verdict
from translation import junk, recording
from translation.models import Translation, TranslationStatus

ONLY_STRANGERS = "it fails the text checks, and only strangers vouch for it."
AGAIN = "Rejected without a vote: it fails the text checks, as did this translator's last."


def before_votes(campaign: Campaign, translation: Translation) -> Decision | None:
    """No votes are bought on a run of it, where none could save it."""
    author = translation.member if junk.is_junk(translation.failed_checks) else None
    if not author or author.team or campaign.status == CampaignStatus.PILOT:
        return None
    last = recording.latest_by(author.pk).filter(pk__lt=translation.pk).first()
    if not (last and junk.is_junk(last.failed_checks)) or _has_sound_work(translation):
        return None
    was_looked_at = author.standings.filter(role=Role.TRANSLATOR, checks_overruled=True).exists()
    if was_looked_at or availability.workers(campaign, Role.VALIDATOR).filter(member__team=True).exists():
        return None
    return Decision(Verdict.REJECT, 0, AGAIN)


def after_approval(translation: Translation, among: list[Translation], confidence: float) -> Decision | None:
    """It goes round again, once. Then either the check is wrong, or the admin must look. None lets it stand."""
    if not junk.is_junk(translation.failed_checks):
        return None
    is_second = any(one.cycle < translation.cycle and one.explanation.endswith(ONLY_STRANGERS) for one in among)
    if junk.may_be_false_alarm(translation.failed_checks, is_second) and _has_sound_work(translation):
        return None
    if is_second:
        return Decision(Verdict.REFER, confidence, f"Left to you: {ONLY_STRANGERS}")
    return Decision(Verdict.REJECT, confidence, f"Rejected: {ONLY_STRANGERS}")


def _has_sound_work(translation: Translation) -> bool:
    own = Translation.objects.filter(member=translation.member_id)
    return own.filter(status=TranslationStatus.ACCEPTED, failed_checks=[]).exists()
