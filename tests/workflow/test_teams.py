"""Few people: a team, or a handful of strangers, with no gold."""

from datetime import timedelta

import pytest

from marketplace import budget, clock, funding, people
from marketplace.errors import Refused
from marketplace.models import Lease, Role, SegmentStatus, User
from policies.workers import Estimate
from tests.world import Worker, knows, make_campaign, validators
from translation import recording
from workflow import campaigns, jobs, ratings, rulings, sweep, work, workers
from workflow.assignments import Assignment, Question, Reason
from workflow.audit import faults
from workflow.trust import gold_health

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def time(db):
    with clock.virtual() as time:
        yield time
    assert faults() == []


def team_of(size, segments=1, **settings):
    campaign = make_campaign(segments, **{"policy": "adaptive", "quiz_size": 10, **settings})
    return campaign, *(Worker(campaign, team=True) for _ in range(size))


def fresh(row):
    row.refresh_from_db()
    return row


@pytest.mark.parametrize(("policy", "caveats"), [("adaptive", "low_confidence"), ("fixed", "fewer_votes")])
def test_in_a_team_of_two_one_yes_accepts_and_one_no_rejects(policy, caveats):
    campaign, author, colleague = team_of(2, policy=policy)
    first = author.translate()
    colleague.vote(False)
    second = colleague.translate()
    author.vote()
    assert (fresh(first).status, fresh(second).status, second.caveats) == (
        "rejected",
        "accepted",
        f"one_vote {caveats}",
    )
    assert campaigns.is_finished(campaign)
    assert not campaign.ledger.filter(kind="quiz").exists()


def test_a_skip_sends_the_sentence_to_another_translator_and_the_third_decides():
    campaign, skipper, author, judge = team_of(3)
    skipper.skip(skipper.work())
    author.translate()
    assert (skipper.work().reason, skipper.work().may_come) == (Reason.NOTHING_LEFT, False)
    judge.vote()
    assert campaigns.is_finished(campaign)


def test_the_last_validators_skip_decides_at_once():
    _, author, judge, skipper = team_of(3)
    translation = author.translate()
    judge.vote()
    skipper.skip(skipper.work())
    assert fresh(translation).status == "accepted"


@pytest.mark.parametrize("skipped", [Question.TRANSLATE, Question.VOTE])
def test_what_nobody_could_check_goes_to_the_admin_until_someone_new_comes(skipped):
    campaign, first, second = team_of(2)
    if skipped == Question.VOTE:
        first.translate()
    second.skip(second.work())
    segment = campaign.segments.get()
    assert (segment.status, "skipped" in segment.explanation) == (SegmentStatus.STUCK, True)
    assert (first.work().reason, campaigns.is_finished(campaign)) == (Reason.NOTHING_LEFT, False)
    if skipped == Question.TRANSLATE:
        with pytest.raises(Refused, match="Invite someone else first"):
            rulings.reopen(segment)
    assert Worker(campaign, team=True).work().question == skipped


def test_nobody_translates_what_only_they_could_validate():
    campaign, skipper, only_judge = team_of(2)
    translator = Worker(campaign, Role.TRANSLATOR, team=True)
    skipper.skip(skipper.work())
    assert not isinstance(only_judge.work(), Assignment)
    translator.translate()
    only_judge.vote()
    assert campaigns.is_finished(campaign)


def test_a_latecomer_gives_a_second_opinion_and_takes_nothing_out_before_that():
    campaign, author, colleague = team_of(2, segments=2)
    good, bad = author.translate(), author.translate()
    colleague.vote()
    colleague.vote()
    latecomer = Worker(campaign, team=True)
    sweep.sweep()
    jobs.run_waiting()
    assert campaigns.is_finished(campaign)
    latecomer.vote()
    latecomer.vote(False)
    assert (fresh(good).status, good.caveats, fresh(bad).status) == ("accepted", "", "rejected")


def test_someone_who_has_left_is_waited_for_once(time):
    campaign, author, colleague, leaver = team_of(3, segments=2)
    first = author.translate()
    colleague.vote()
    for hours, visits, status in [(30, False, "pending"), (0, True, "accepted")]:
        time.advance(timedelta(hours=hours))
        if visits:
            colleague.next(Role.VALIDATOR)
        sweep.sweep()
        jobs.run_waiting()
        assert fresh(first).status == status
    author.translate()
    colleague.vote()
    assert campaigns.is_finished(campaign)
    assert leaver.work().candidates == (first.text,)


def test_the_admin_need_not_wait_for_the_patience():
    campaign, author, colleague, leaver = team_of(3)
    author.translate()
    colleague.vote()
    workers.stop_waiting_for(leaver.member)
    jobs.run_waiting()
    assert campaigns.is_finished(campaign)


def test_work_gives_votes_first_but_the_best_translator_translations():
    campaign, strong, weak, other = team_of(3, segments=9)
    other.translate()
    other.translate()
    rated = {strong.member.pk: Estimate(0.92, 0.03, 60), weak.member.pk: Estimate(0.3, 0.08, 30)}
    ratings.store(campaign, Role.TRANSLATOR, rated)
    assert strong.work().question == Question.TRANSLATE
    for _ in range(2):
        assert weak.work().question == Question.VOTE
        weak.vote()
    assert weak.work().question == Question.TRANSLATE


def test_a_role_with_no_work_points_to_the_other():
    _, author, colleague = team_of(2)
    author.translate()
    assert (colleague.next(Role.TRANSLATOR).other_work, author.next(Role.TRANSLATOR).other_work) == (True, False)


def test_a_team_member_is_tested_but_never_stopped():
    _, author, careless = team_of(2, segments=40, vote_gold_percent=100)
    for number in range(40):
        author.translate("asdf" if number >= 30 else None)
    for _ in range(30):
        careless.vote()
    standing = careless.standing(Role.VALIDATOR)
    assert (standing.status, author.standing().status) == ("trusted", "trusted")
    assert standing.gold_answered - standing.gold_right > 15


def test_two_strangers_buy_only_a_few_translations_until_one_is_moved_into_the_team():
    campaign = make_campaign(100, policy="adaptive")
    first, second = Worker(campaign), Worker(campaign)
    for worker in [first, second] * 3:
        while isinstance(task := worker.work(), Assignment):
            worker.vote() if task.question == Question.VOTE else worker.translate()
    assert (task.reason, task.may_come, budget.balance(campaign).spent) == (Reason.NO_VALIDATORS, False, 120_000)
    workers.set_team(second.member, True)
    jobs.run_waiting()
    assert campaign.segments.filter(status="accepted").count() == 10


def test_a_colleague_who_is_invited_by_name_lets_the_first_go_further():
    campaign, first = team_of(1, segments=60, pilot_size=20)
    for written in (10, 20):
        while isinstance(first.work(), Assignment):
            first.translate()
        assert first.member.translations.count() == written
        people.invite(campaign, [Role.VALIDATOR], team=True, places=1)


def test_strangers_with_no_gold_start_by_themselves():
    campaign = make_campaign(100, policy="adaptive", quiz_size=10, pilot_size=15)
    first, second, judge = Worker(campaign), Worker(campaign), Worker(campaign, Role.VALIDATOR)
    assert (judge.work().reason, judge.work().may_come) == (Reason.ALL_TAKEN, True)
    while isinstance(first.work(), Assignment):
        first.translate()
    assert (first.member.translations.count(), first.work().reason) == (10, Reason.AWAITING_VOTES)
    for newcomer in (judge, second):
        assert newcomer.sit_quiz().standing == "trusted"
        assert set(newcomer.member.gold_answers.values_list("gold__kind", flat=True)) == {"generated"}
        while isinstance(task := newcomer.next(Role.VALIDATOR), Assignment):
            newcomer.submit(task, is_yes=knows(task.candidates[0]))
    assert first.translate()


def test_a_newcomer_whose_quiz_cannot_be_paid_holds_nothing_up(time):
    campaign = make_campaign(3, "0.115", gold_units=10, policy="adaptive", vote_gold_percent=0)
    author, *panel = Worker(campaign, Role.TRANSLATOR), *validators(campaign, 2)
    for worker in (author, *panel):
        worker.sit_quiz()
    author.translate()
    author.translate()
    panel[0].vote(False)
    newcomer = Worker(campaign, Role.TRANSLATOR)
    time.advance(timedelta(seconds=5))
    assert newcomer.work().reason == Reason.BUDGET
    assert author.translate().cycle == 2


def test_money_for_the_votes_is_kept_from_a_second_try():
    campaign, author, colleague = team_of(2, segments=3)
    for _ in range(3):
        author.translate()
    funding.set_budget(campaign, 64_000)
    colleague.vote(False)
    colleague.translate()
    colleague.vote(False)
    assert (colleague.next().reason, budget.balance(campaign).left) == (Reason.BUDGET, 20_000)
    colleague.vote()
    author.vote()
    colleague.translate()
    author.vote()
    assert campaigns.is_finished(campaign)


def test_best_of_makes_do_with_the_team_at_once():
    campaign, *team = team_of(2, method="best-of", quiz_size=0)
    for worker in team:
        worker.translate()
    campaign.invitations.update(places=1)
    sweep.sweep()
    jobs.run_waiting()
    assert campaigns.is_finished(campaign)


def test_a_personal_link_is_used_once_and_does_not_undo_a_removal():
    campaign = make_campaign(gold_units=20)
    failed = Worker(campaign)
    failed.sit_quiz(misses=3)
    personal, shared = (people.invite(campaign, failed.roles, team=True, places=places) for places in (1, None))
    for _ in range(2):
        people.join(personal, failed.user, people.Survey())
    assert failed.work().question == Question.TRANSLATE
    with pytest.raises(Refused, match="places"):
        people.join(personal, User.objects.create(username="other"), people.Survey())
    assert campaign.members.count() == 1
    workers.set_team(failed.member, False)
    assert not people.join(shared, failed.user, people.Survey()).team


def decoy_for(validator):
    while not (lease := Lease.objects.get(token=(task := validator.next(Role.VALIDATOR)).lease)).gold:
        validator.submit(task, is_yes=True)
    assert (lease.gold.kind, lease.gold.answer, knows(task.candidates[0])) == ("generated", "no", False)
    return task, lease.gold


def test_a_skipped_decoy_keeps_its_sentence_away():
    _, author, validator, _third = team_of(3, segments=12, vote_gold_percent=100)
    for _ in range(12):
        author.translate()
    task, _unit = decoy_for(validator)
    validator.skip(task)
    campaigns.change(validator.campaign, vote_gold_percent=0)
    while isinstance(later := validator.next(Role.VALIDATOR), Assignment):
        assert later.source != task.source
        validator.vote()


def test_a_decoy_is_paid_and_can_be_contested_but_never_reaches_the_corpus():

    campaign, author, validator = team_of(2, segments=12, vote_gold_percent=100)
    for _ in range(12):
        author.translate()
    task, unit = decoy_for(validator)
    receipt = validator.submit(task, is_yes=True)
    assert (receipt.paid, receipt.miss.right_answer) == (2_000, "no")
    work.contest(validator.user, campaign.pk, task.lease, "It reads well.")
    with pytest.raises(Refused, match="retired, but not changed"):
        gold_health.correct(unit, "yes", "")
    gold_health.decide_contest(unit.answers.get(), "correct")
    assert (fresh(unit).state, validator.standing().gold_answered) == ("retired", 0)
    assert not unit.segment.translations.filter(text=unit.candidates[0]).exists()


def test_a_segment_does_not_wait_for_ever_for_the_one_translator_who_could_have_it_checked(time):
    campaign, other, skipper = team_of(2)
    Worker(campaign, Role.TRANSLATOR, team=True)
    skipper.skip(skipper.work())
    time.advance(timedelta(hours=25))
    other.work()
    sweep.sweep()
    jobs.run_waiting()
    assert campaign.segments.get().status == SegmentStatus.STUCK


def test_the_first_account_of_a_shared_browser_is_its_own_voter_once_in_the_team():
    campaign = make_campaign(1, policy="adaptive")
    first, second = (Worker(campaign, browser="b" * 32) for _ in range(2))
    translation = second.translate()
    assert not isinstance(first.work(), Assignment)
    workers.set_team(first.member, True)
    first.vote()
    assert fresh(translation).status == "accepted"


def test_one_stranger_is_not_paid_to_vote_on_every_imported_translation():
    campaign = make_campaign(30, policy="adaptive")
    for segment in campaign.segments.all():
        recording.add(segment, f"Puerta {segment.pk}", origin="imported")
    campaign.segments.update(status=SegmentStatus.READY)
    alone = Worker(campaign, Role.VALIDATOR)
    while isinstance(alone.work(), Assignment):
        alone.vote()
    assert (campaign.ledger.count(), alone.work().reason) == (10, Reason.NO_VALIDATORS)


def test_when_one_of_three_strangers_fails_the_quiz_all_are_told_the_truth():
    campaign = make_campaign(30, gold_units=20, policy="adaptive", vote_gold_percent=0, translation_gold_percent=0)
    author, other, failing = (Worker(campaign, *Role) for _ in range(3))
    for worker in (author, other):
        worker.sit_quiz()
    for _ in range(10):
        author.translate()
    failing.sit_quiz(misses=3)
    for number in range(10):
        other.vote(number > 0)
    assert failing.work().reason == Reason.SUSPENDED
    assert (author.work().reason, author.work().may_come) == (Reason.NO_VALIDATORS, False)
