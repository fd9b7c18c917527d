from datetime import timedelta

import pytest
from django.core.management import call_command

from marketplace import clock, dues
from marketplace.errors import Refused
from marketplace.models import Outcome, Role, Study
from tests.pay.helpers import Participant, earn, file_of, make_study
from tests.world import Worker, make_admin, make_campaign
from workflow import campaigns
from workflow.assignments import Reason
from workflow.pay import batches, leaving, studies

pytestmark = pytest.mark.django_db


def finish(participant):
    return leaving.finish(participant.user, participant.campaign.pk)


def complete(participant):
    participant.translate()
    participant.translate()
    return finish(participant)


def test_work_stops_at_the_set_amount_and_the_reward_counts_towards_it():
    study = make_study(make_campaign(9, translation_price=1_000_000), reward=1_500_000)
    participant = Participant(study, "60ffe5c8371090c7041d43f8")
    participant.translate()
    with pytest.raises(Refused, match="still work"):
        finish(participant)
    with pytest.raises(Refused, match="Nobody"):
        batches.make(study.campaign, "prolific")
    participant.translate()
    assert participant.next().reason == Reason.STUDY_DONE

    assert studies.code_for(finish(participant)) == studies.code_for(finish(participant)) == "CDONE"
    assert file_of(batches.make(study.campaign, "prolific")) == b"60ffe5c8371090c7041d43f8,0.50\n"
    assert participant.next().reason == Reason.STUDY_DONE


def test_a_reward_above_the_earnings_leaves_nothing_owed_and_never_swallows_a_bonus():
    participant = Participant(make_study(make_campaign(), reward=5_000_000))
    earn(participant, "1")
    assert (complete(participant).credited, dues.of(participant.member).owed) == (20_000, 1_000_000)
    assert studies.with_counts(participant.campaign).get().rewards_above_earnings == 4_980_000


def test_a_submission_rejected_on_prolific_is_owed_again():
    participant = Participant(make_study(make_campaign()))
    studies.settle(complete(participant), Outcome.LEFT)
    assert dues.of(participant.member).owed == 20_000


def test_a_corrected_outcome_waits_for_the_open_batch_so_that_its_reward_counts():
    participant = Participant(make_study(make_campaign(), reward=20_000))
    left = studies.settle(complete(participant), Outcome.LEFT)
    batch = batches.make(participant.campaign, "prolific")
    with pytest.raises(Refused, match="open batch"):
        studies.settle(left, Outcome.COMPLETED)
    batches.cancel(batch)
    assert (studies.settle(left, Outcome.COMPLETED).credited, dues.of(participant.member).owed) == (20_000, 0)


def test_a_failed_quiz_or_another_country_is_screened_out():
    failing = Participant(make_study(make_campaign(gold_units=12)))
    failing.sit_quiz(misses=5)
    abroad = Participant(make_study(make_campaign(countries={"translator": ["UY"]})))
    assert [studies.code_for(finish(one)) for one in (failing, abroad)] == ["COUT", "COUT"]


def test_nobody_is_kept_waiting_for_work_that_does_not_come():
    with clock.virtual() as time:
        participant = Participant(make_study(make_campaign(), role=Role.VALIDATOR))
        with pytest.raises(Refused, match="three minutes"):
            finish(participant)
        time.advance(timedelta(minutes=3))
        assert finish(participant).outcome == Outcome.COMPLETED


def test_an_id_alone_never_opens_an_account():
    campaign = make_campaign(9)
    first, second = make_study(campaign), make_study(campaign)
    owner = Participant(first, "abc123")
    complete(owner)
    for study, user in [(first, None), (second, None), (second, Worker(campaign).user)]:
        with pytest.raises(Refused, match="another browser"):
            Participant(study, "ABC123", user)
    assert Participant(make_study(make_campaign()), "abc123").user != owner.user
    assert Participant(second, "other", owner.user).user != owner.user

    again = Participant(second, "abc123", owner.user)
    assert (again.member, complete(again).outcome) == (owner.member, Outcome.COMPLETED)
    assert [one.done for one in studies.with_progress(owner.member.participations.all())] == [2, 2]


def test_a_full_or_closed_study_lets_nobody_in():
    study = make_study(make_campaign(), places=1)
    first = Participant(study)
    with pytest.raises(Refused, match="no places"):
        Participant(study)
    studies.settle(first.participation, Outcome.LEFT)
    studies.settle(Participant(study).participation, Outcome.LEFT)
    studies.close(study)
    with pytest.raises(Refused, match="no places"):
        Participant(study)


def test_bonus_files_are_one_for_each_study_on_prolific():
    study = make_study(make_campaign(9), reward=0)
    for prolific_study in ("a", "b", "a"):
        complete(Participant(study, prolific_study=prolific_study))
    batch = batches.make(study.campaign, "prolific")
    assert [file_of(batch, part).count(b"\n") for part in (1, 2)] == [2, 1]


def test_a_resume_link_is_not_given_for_work_with_another_admin():
    admin = make_admin()
    here = Participant(make_study(make_campaign(manager=admin)), "abc")
    assert studies.resume_link(here.participation, admin)
    Participant(make_study(make_campaign(manager=make_admin())), "abc", here.user)
    with pytest.raises(Refused, match="do not manage"):
        studies.resume_link(here.participation, admin)


def test_what_a_study_may_not_be():
    with pytest.raises(Refused, match="GBP or USD"):
        make_study(make_campaign(currency="EUR"))
    with pytest.raises(Refused, match="no work for validators"):
        make_study(make_campaign(method="best-of"), role=Role.VALIDATOR)
    with pytest.raises(Refused, match="code of their own"):
        make_study(make_campaign(), screened_out_code="CDONE")
    with pytest.raises(Refused, match="currency is fixed"):
        campaigns.change(make_study(make_campaign(launch=False)).campaign, currency="EUR")
    Participant(study := make_study(make_campaign()))
    with pytest.raises(Refused, match="once someone has started"):
        studies.change(study, reward=1)
    assert studies.change(study, places=99, reward=study.reward).places == 99


def test_a_study_from_the_command_line(capsys):
    make_campaign(name="cli")
    options = "--role translator --tasks 2 --places 5 --reward 1.50 --completion-code A --screened-out-code B"
    call_command("prolific", "create", "cli", "Wave", *options.split())
    study = Study.objects.get()
    Participant(study, "abc").translate()
    for arguments in (["settle", "abc", "left"], ["participants"], ["close"]):
        call_command("prolific", arguments[0], "cli", study.pk, *arguments[1:])
    call_command("prolific", "list", "cli")
    link, participant, listed = capsys.readouterr().out.splitlines()
    assert link.endswith(f"/prolific/{study.key}/?{studies.PLACEHOLDERS}")
    assert (participant, listed.split("\t")[-1]) == ("abc\tleft\t1 done", "closed")
