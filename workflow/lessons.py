"""The job that learns from a `cycles` campaign's latest votes and gold, for the adaptive policy."""

from collections import defaultdict
from dataclasses import asdict
from datetime import timedelta

from django.db import transaction

from marketplace import clock
from marketplace.models import KINDS_ON_RECORD, Campaign, GoldAnswer, GoldKind, GoldState, Role, StandingStatus
from policies.votes.cases import MOST_CASES, Case, Cast, passed_by_friends, usual_pairs, without_echoes
from policies.votes.chance import Signs
from translation.models import Translation, TranslationStatus
from validation.models import Vote
from validation.votes import YES
from workflow import jobs, ratings
from workflow.models import Lesson

MOST_ANSWERS = 10_000
# A lesson from more cases costs more and goes stale more slowly.
SHORTEST_LIFE, LIFE_PER_CASE = timedelta(seconds=2), timedelta(seconds=0.02)


def current(campaign: Campaign) -> Lesson:
    """Before the first, one that holds the starting beliefs."""
    return getattr(campaign, "lesson", None) or Lesson(campaign_id=campaign.pk)


def renew_if_stale(lesson: Lesson) -> None:
    if _is_stale(lesson):
        jobs.request(learn_from_votes, lesson.campaign_id)


def _is_stale(lesson: Lesson) -> bool:
    return not lesson.learnt_at or clock.now() - lesson.learnt_at > SHORTEST_LIFE + lesson.cases * LIFE_PER_CASE


def learn_from_votes(campaign_id: int) -> None:
    # Imported here: the first to keep numpy out of web processes, the second because deciding calls for lessons.
    from policies.votes.learning import learn
    from workflow.deciding import decide_again

    campaign = Campaign.objects.get(pk=campaign_id)
    # Answers go on asking for a lesson while one is being learnt.
    if not _is_stale(current(campaign)) or not (judged := _judged(campaign)):
        return
    team = set(campaign.members.filter(team=True).values_list("pk", flat=True))
    pairs = {author: pair for author, pair in usual_pairs(judged.values()).items() if team.isdisjoint(pair)}
    lessons = learn([*_gold(campaign), *without_echoes(judged.values(), pairs)])
    with transaction.atomic():
        # Written first, so that two runs at once take turns.
        Lesson.objects.update_or_create(
            campaign=campaign,
            defaults={
                "crowd": asdict(lessons.crowd),
                "new_translator": lessons.new_translator.mean,
                "cases": len(judged),
                "learnt_at": clock.now(),
            },
        )
        sides = {member: asdict(validator) for member, validator in lessons.validators.items()}
        ratings.store(campaign, Role.VALIDATOR, lessons.accuracies, sides)
        friends = {member: {"usual_pair": list(pair)} for member, pair in pairs.items()}
        ratings.store(campaign, Role.TRANSLATOR, lessons.translators, friends)
        if doubted := passed_by_friends(judged, pairs):
            decide_again(campaign, campaign.segments.filter(translations__in=doubted, translations__chosen=True))


def _judged(campaign: Campaign) -> dict[int, Case]:
    """The latest translations that have votes, oldest first. The ledger's index finds them without reading the rest.

    Those still open count too: a no settles sooner than a yes, so the settled alone would make everyone look worse.
    """
    paid_for = campaign.ledger.order_by("-pk").values_list("lease__vote__translation", flat=True)
    ids = list(dict.fromkeys(filter(None, paid_for[:MOST_ANSWERS])))[:MOST_CASES]
    casts = defaultdict(list)
    votes = Vote.objects.filter(translation__in=ids, standing__status=StandingStatus.TRUSTED).order_by("pk")
    for pk, member, is_yes, at in votes.values_list("translation", "standing__member", "is_yes", "created_at"):
        casts[pk].append(Cast(member, is_yes, at.timestamp()))
    voted_on = Translation.objects.filter(pk__in=ids).order_by("pk")
    fields = ("pk", "member", "status", "ruled", "segment__source", "cycle", "failed_checks", "score")
    return {
        pk: Case(casts[pk], status == TranslationStatus.ACCEPTED if ruled else None, member, Signs.of(*signs))
        for pk, member, status, ruled, *signs in voted_on.values_list(*fields)
        if pk in casts
    }


def _gold(campaign: Campaign) -> list[Case]:
    answers = GoldAnswer.objects.filter(
        gold__campaign=campaign, gold__kind__in=KINDS_ON_RECORD[GoldKind.PAIR], gold__state=GoldState.ACTIVE
    )
    rows = answers.order_by("-pk").values_list("gold", "gold__answer", "gold__kind", "member", "given", "created_at")
    casts = defaultdict(list)
    for unit, truth, kind, member, given, at in rows[:MOST_ANSWERS]:
        casts[unit, truth, kind].append(Cast(member, given == YES, at.timestamp()))
    return [
        Case(votes, truth == YES, is_generated=kind == GoldKind.GENERATED)
        for (_unit, truth, kind), votes in casts.items()
    ]
