from datetime import timedelta

import pytest

from marketplace import budget, clock, funding, queue
from marketplace.errors import Refused
from marketplace.models import Role, SegmentStatus
from tests.world import Worker, make_campaign, validators
from translation.recording import Warned
from workflow import campaigns, jobs, rulings, workers
from workflow.assignments import Reason
from workflow.audit import faults

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _audited(db):
    yield
    assert faults() == []


def cast(panel, votes):
    for validator, vote in zip(panel, votes, strict=True):
        validator.vote(vote == "y")


def status(translation):
    translation.refresh_from_db()
    return translation.status, translation.segment.status


def test_five_yes_votes_accept_and_finish():
    campaign = make_campaign(1)
    translator = Worker(campaign)
    translation = translator.translate()
    cast(validators(campaign), "yyyyy")
    assert status(translation) == ("accepted", "accepted")
    assert translation.chosen
    assert budget.balance(campaign).spent == 20_000
    assert translator.next().reason == Reason.FINISHED


@pytest.mark.parametrize(("preset", "outcome"), [("paper", "rejected"), ("majority", "accepted")])
def test_four_of_five_is_not_above_eighty_percent(preset, outcome):
    campaign = make_campaign(1, **campaigns.PRESETS[preset])
    translation = Worker(campaign).translate()
    cast(validators(campaign), "yyyyn")
    assert status(translation)[0] == outcome
    assert translation.confidence == 0.8


def test_a_rejected_segment_goes_to_someone_else_until_nobody_new_is_present():
    campaign = make_campaign(1, max_cycles=3, votes_wanted=1)
    first, second, (judge,) = Worker(campaign), Worker(campaign), validators(campaign, 1)
    first.translate()
    judge.vote(False)
    assert first.next().reason == Reason.ALL_TAKEN
    assert second.translate().cycle == 2
    judge.vote(False)
    last = first.translate()
    judge.vote(False)
    assert status(last) == ("rejected", "stuck")
    campaigns.change(campaign, max_cycles=4)
    jobs.run_waiting()
    assert second.translate().cycle == 4


def test_a_translator_who_has_gone_home_is_not_waited_for():
    with clock.virtual() as time:
        campaign = make_campaign(1, votes_wanted=1)
        first, _absent, (judge,) = Worker(campaign), Worker(campaign), validators(campaign, 1)
        first.translate()
        judge.vote(False)
        time.advance(timedelta(minutes=31))
        assert first.translate().cycle == 2


def test_nobody_votes_on_their_own_translation_or_twice():
    campaign = make_campaign(1)
    author, judge = Worker(campaign), Worker(campaign)
    author.translate()
    assert author.next(Role.VALIDATOR).reason == Reason.ALL_TAKEN
    assert not queue.unreachable(campaign, Role.VALIDATOR).exists()
    judge.vote()
    assert judge.next(Role.VALIDATOR).reason == Reason.NO_VALIDATORS
    assert queue.unreachable(campaign, Role.VALIDATOR).count() == 4


def test_a_skipped_segment_never_returns_in_any_role():
    campaign = make_campaign(1)
    skipper, other, _panel = Worker(campaign), Worker(campaign), validators(campaign)
    skipper.skip(skipper.next(), flag="Cut off")
    assert skipper.next().reason == Reason.NOTHING_LEFT
    other.translate()
    assert skipper.next(Role.VALIDATOR).reason == Reason.NOTHING_LEFT
    assert campaign.flags.get().reason == "Cut off"


def test_a_repeated_submit_gets_the_first_receipt():
    campaign = make_campaign(1)
    worker = Worker(campaign)
    task = worker.next()
    first = worker.submit(task, text="El autobús sale de la puerta 1.")
    assert worker.submit(task, text="Otra cosa") == first
    assert campaign.ledger.count() == 1


def test_a_warning_stores_nothing_until_it_is_confirmed():
    campaign = make_campaign(1)
    worker = Worker(campaign)
    task = worker.next()
    with pytest.raises(Refused, match="Write a translation"):
        worker.submit(task, text="\u200b ", confirmed=True)
    with pytest.raises(Warned) as warning:
        worker.submit(task, text=task.source)
    assert "copy" in warning.value.checks
    assert not campaign.ledger.exists()
    assert worker.submit(task, text=task.source, confirmed=True).paid == 10_000
    assert "copy" in worker.member.translations.get().failed_checks


def test_text_is_stored_in_nfc_and_keeps_its_joiners():
    translation = Worker(make_campaign(1)).translate("cafe\u0301 می\u200cخواهم")
    assert translation.text == "café می\u200cخواهم"


@pytest.mark.parametrize("meanwhile", ["nothing", "reload", "someone gave up"])
def test_a_late_answer_is_taken_if_the_task_is_free(meanwhile):
    with clock.virtual() as time:
        campaign = make_campaign(1)
        slow, other, _panel = Worker(campaign), Worker(campaign), validators(campaign, team=True)
        task = slow.next()
        time.advance(timedelta(hours=1))
        assert budget.balance(campaign).reserved == 0
        if meanwhile == "reload":
            assert slow.next().lease != task.lease
        elif meanwhile == "someone gave up":
            other.skip(other.next())
        campaigns.change(campaign, translation_price=50_000)
        assert slow.submit(task, text="El autobús sale de la puerta 1.").paid == 10_000


def test_a_late_answer_is_refused_once_the_task_is_taken():
    with clock.virtual() as time:
        campaign = make_campaign(1)
        slow = Worker(campaign)
        task = slow.next()
        time.advance(timedelta(hours=1))
        Worker(campaign).next()
        with pytest.raises(Refused) as refusal:
            slow.submit(task, text="El autobús sale de la puerta 1.")
    assert refusal.value.code == "task_taken"


def test_money_finishes_segments_before_it_starts_more():
    campaign = make_campaign(20, budget="0.10")
    translator, panel = Worker(campaign, Role.TRANSLATOR), validators(campaign)
    for _ in range(5):
        while not hasattr(translator.next(), "reason"):
            translator.translate()
        for validator in panel:
            while not hasattr(validator.next(), "reason"):
                validator.vote()
    assert campaign.segments.filter(status=SegmentStatus.ACCEPTED).count() == 5
    assert translator.next().reason == panel[0].next().reason == Reason.BUDGET
    with pytest.raises(Refused, match=r"below the \$0.10"):
        funding.set_budget(campaign, 99_999)
    funding.set_budget(campaign, 120_000)
    assert translator.translate()


def test_a_suspension_reopens_segments_first_and_keeps_their_text():
    campaign = make_campaign(2)
    translator, panel = Worker(campaign, Role.TRANSLATOR), validators(campaign)
    relied = translator.translate()
    cast(panel, "yyyyy")
    translator.translate()
    workers.suspend(panel[0].standing())
    jobs.run_waiting()
    assert status(relied) == ("pending", "validating")
    assert relied.chosen
    newcomer = Worker(campaign, Role.VALIDATOR)
    assert newcomer.next().candidates == (relied.text,)
    newcomer.vote()
    assert status(relied) == ("accepted", "accepted")
    assert panel[0].member.earnings.count() == 1


def test_a_translation_sunk_by_a_suspended_validator_gets_another_vote():
    campaign = make_campaign(1)
    translation, panel = Worker(campaign).translate(), validators(campaign)
    cast(panel, "nyyyy")
    workers.suspend(panel[0].standing())
    jobs.run_waiting()
    assert status(translation) == ("pending", "validating")
    workers.restore(panel[0].standing())
    jobs.run_waiting()
    assert status(translation) == ("rejected", "translating")


def test_new_settings_decide_open_segments_again():
    campaign = make_campaign(1)
    translation = Worker(campaign).translate()
    cast(validators(campaign), "yyynn")
    campaigns.change(campaign, **campaigns.PRESETS["majority"])
    jobs.run_waiting()
    assert status(translation) == ("accepted", "accepted")
    with pytest.raises(Refused, match="currency"):
        campaigns.change(campaign, currency="EUR")


def test_work_in_hand_is_paid_after_a_pause_or_a_ruling():
    campaign = make_campaign(2)
    worker = Worker(campaign)
    task = worker.next()
    campaigns.pause(campaign)
    rulings.correct(task.segment, "El autobús sale por la puerta 1.")
    assert worker.submit(task, text="El autobús sale de la puerta 1.").paid == 10_000
    assert task.segment.translations.get(chosen=True).origin == "admin"
    assert worker.next().reason == Reason.PAUSED


def test_reopening_gives_a_full_set_of_cycles():
    campaign = make_campaign(1, max_cycles=1, votes_wanted=1)
    translation = Worker(campaign).translate()
    cast(validators(campaign, 1), "y")
    rulings.reopen(translation.segment)
    assert status(translation) == ("rejected", "translating")
    assert not translation.chosen


def test_skipped_segments_hold_no_money_back():
    worker = Worker(make_campaign(20, budget="0.10"))
    for _ in range(10):
        worker.skip(worker.next())
    assert worker.translate()
