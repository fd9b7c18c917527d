from datetime import timedelta

import pytest

from marketplace import clock
from marketplace.models import Role, SegmentStatus
from policies.workers import Estimate
from tests.world import Worker, knows, make_campaign, validators
from workflow import campaigns, circle, jobs, ratings, sweep, workers
from workflow.assignments import Assignment, Reason
from workflow.desk import Desk

pytestmark = pytest.mark.django_db
STRONG, WEAK = Estimate(0.92, 0.03, 60), Estimate(0.4, 0.1, 20)


@pytest.fixture
def time():
    with clock.virtual() as time:
        yield time


def adaptive_campaign(segments=1, **settings):
    return make_campaign(segments, policy="adaptive", **settings)


def translator(campaign, rating=None):
    worker = Worker(campaign, Role.TRANSLATOR)
    if rating:
        ratings.store(campaign, Role.TRANSLATOR, {worker.member.pk: rating})
    return worker


def test_votes_are_bought_one_at_a_time_and_two_can_be_enough():
    campaign = adaptive_campaign()
    translator(campaign).translate()
    first, second = validators(campaign, 2)
    task = first.next()
    assert second.next().reason == Reason.ALL_TAKEN
    first.submit(task, is_yes=True)
    second.vote()
    segment = campaign.segments.get()
    assert (segment.status, segment.explanation) == (SegmentStatus.ACCEPTED, "Accepted at 93.2% after 2 votes.")


@pytest.mark.parametrize(
    ("rating", "status"), [(STRONG, SegmentStatus.VALIDATING), (Estimate(0.2, 0.1, 20), "translating")]
)
def test_what_one_no_does_depends_on_the_translators_record(rating, status):
    campaign = adaptive_campaign()
    translator(campaign, rating).translate()
    validators(campaign, 3)[0].vote(False)
    assert campaign.segments.get().status == status


def test_a_split_with_nobody_left_to_ask_goes_round_again():
    campaign = adaptive_campaign()
    translator(campaign, STRONG).translate()
    first, second = validators(campaign, 2)
    first.vote(True)
    second.vote(False)
    assert campaign.segments.get().status == SegmentStatus.TRANSLATING


def test_a_split_does_not_wait_for_ever_for_someone_who_has_left(time):
    campaign = adaptive_campaign()
    translator(campaign, STRONG).translate()
    first, second, _leaver = validators(campaign, 3, team=True)
    first.vote(True)
    second.vote(False)
    for hours, status in [(23, SegmentStatus.VALIDATING), (2, SegmentStatus.TRANSLATING)]:
        time.advance(timedelta(hours=hours))
        first.next()
        sweep.sweep()
        jobs.run_waiting()
        assert campaign.segments.get().status == status


def test_a_team_of_three_is_not_stopped_for_being_a_usual_pair(time):
    campaign = adaptive_campaign(8)
    author, pair = translator(campaign), validators(campaign, 2)
    for _ in range(8):
        author.translate()
        for validator in pair:
            validator.vote()
        time.advance(timedelta(minutes=1))
        jobs.run_waiting()
    assert "nobody else was left to ask" in campaign.segments.last().explanation
    assert campaigns.is_finished(campaign)


def test_a_precision_beyond_reach_takes_the_best_that_can_be_had_and_says_so():
    campaign = adaptive_campaign(precision_wanted=0.999)
    translation, panel = translator(campaign).translate(), validators(campaign, 12)
    while not campaigns.is_finished(campaign):
        panel.pop().vote()
    translation.refresh_from_db()
    assert (translation.votes.count(), translation.caveats) == (4, "low_confidence strangers_only")
    assert "short of the 99.9% wanted" in translation.explanation


def test_a_suspension_leaves_no_acceptance_on_one_yes():
    campaign = adaptive_campaign()
    translator(campaign, STRONG).translate()
    first, second, third = validators(campaign, 3)
    first.vote()
    second.vote()
    workers.suspend(first.standing())
    jobs.run_waiting()
    assert campaign.segments.get().status == SegmentStatus.VALIDATING
    third.vote()
    assert campaign.segments.get().status == SegmentStatus.ACCEPTED


def test_the_circle_widens_from_the_best_down(time):
    campaign = adaptive_campaign(20)
    weak, fair, strong = (
        translator(campaign, rating) for rating in (WEAK, Estimate(0.66, 0.06, 40), Estimate(0.78, 0.03, 60))
    )
    validators(campaign, 2, team=True)
    for worker in (weak, fair, strong):
        worker.translate()
    assert weak.next().reason == fair.next().reason == Reason.HELD_BACK
    time.advance(timedelta(minutes=25))
    assert weak.next().reason == Reason.HELD_BACK
    fair.translate()
    time.advance(timedelta(minutes=31))
    weak.translate()


@pytest.mark.parametrize("settings", [{"policy": "fixed"}, {"policy": "adaptive", "head_start_minutes": 0}])
def test_nobody_is_held_back_where_the_admin_does_not_want_it(settings):
    campaign = make_campaign(3, **settings)
    weak, strong = translator(campaign, WEAK), translator(campaign, STRONG)
    weak.translate()
    strong.translate()
    assert isinstance(weak.next(), Assignment)


def test_a_newcomer_has_a_trial_and_a_weak_worker_a_new_one_later(time):
    campaign = adaptive_campaign(20)
    newcomer, strong = translator(campaign, Estimate(0.2, 0.15, 2)), translator(campaign, STRONG)
    validators(campaign, 2, team=True)
    strong.translate()
    newcomer.translate()
    newcomer.translate()
    ratings.store(campaign, Role.TRANSLATOR, {newcomer.member.pk: WEAK})
    assert newcomer.next().reason == Reason.HELD_BACK
    time.advance(timedelta(hours=13))
    strong.translate()
    newcomer.translate()
    assert newcomer.next().reason == Reason.HELD_BACK


def test_a_task_that_the_best_cannot_take_goes_to_the_others_at_once(time):
    campaign = adaptive_campaign(20)
    weak, strong, _panel = translator(campaign, WEAK), translator(campaign, STRONG), validators(campaign, 2)
    weak.translate()
    unwanted = strong.next()
    assert weak.next().reason == Reason.HELD_BACK
    strong.skip(unwanted)
    assert weak.next().source == unwanted.source


def test_in_a_small_crowd_a_fair_translator_is_not_held_back():
    campaign = adaptive_campaign(20)
    four_of_five, strong = translator(campaign, Estimate(0.7, 0.16, 5)), translator(campaign, STRONG)
    four_of_five.translate()
    strong.translate()
    assert isinstance(four_of_five.next(), Assignment)


def test_a_validator_held_back_on_a_doubt_is_tested_until_it_is_settled():
    campaign = adaptive_campaign(9, vote_gold_percent=10)
    author, (doubted, best) = Worker(campaign, Role.TRANSLATOR, team=True), validators(campaign, 2)
    for _ in range(9):
        author.translate()
    validators(campaign, 2)
    for validator in (doubted, best):
        validator.submit(task := validator.next(), is_yes=knows(task.candidates[0]))
    for own, is_tested in [(Estimate(0.8, 0.06, 80), True), (Estimate(0.8, 0.04, 80), False)]:
        ratings.store(campaign, Role.VALIDATOR, {doubted.member.pk: own, best.member.pk: Estimate(0.95, 0.02, 80)})
        assert circle.place_of(Desk.of_member(doubted.member.pk).standing(Role.VALIDATOR)).is_retested == is_tested


@pytest.mark.parametrize("policy", ["adaptive", "fixed"])
def test_the_cap_on_a_share_holds_and_a_capped_worker_holds_nobody_up_for_long(policy, time):
    campaign = make_campaign(10, policy=policy, max_share_percent=30)
    weak, strong = translator(campaign, WEAK), translator(campaign, STRONG)
    weak.translate()
    for _ in range(3):
        strong.translate()
    time.advance(timedelta(minutes=31))
    assert strong.next().reason == Reason.SHARE
    weak.translate()


@pytest.mark.parametrize(
    ("rating", "share"),
    [(Estimate(0.9, 0.05, 10), 0.1), (Estimate(0.95, 0.02, 200), 0.02), (Estimate(0.6, 0.1, 200), 0.3)],
)
def test_gold_follows_the_record(rating, share):
    campaign = adaptive_campaign(vote_gold_percent=10)
    validator = Worker(campaign, Role.VALIDATOR)
    ratings.store(campaign, Role.VALIDATOR, {validator.member.pk: rating})
    assert circle.place_of(validator.standing()).gold_share == pytest.approx(share)


def test_validators_of_whom_little_is_known_do_not_keep_each_other_waiting():
    campaign = adaptive_campaign(9)
    author, panel = Worker(campaign, Role.TRANSLATOR, team=True), validators(campaign, 4)
    for validator in panel:
        author.translate()
        validator.vote(False)
    author.translate()
    ratings.store(campaign, Role.VALIDATOR, {one.member.pk: Estimate(0.85, 0.1, 10) for one in panel})
    assert isinstance(panel[0].next(), Assignment)
