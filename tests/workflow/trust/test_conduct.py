"""What the admin hears about workers and links."""

from datetime import timedelta

import pytest

from marketplace import clock, people
from marketplace import standing as records
from marketplace.models import Lease, Role, Suspension, User
from tests.world import Worker, make_campaign, validators
from workflow import invitations, workers
from workflow.models import Rating
from workflow.trust import conduct
from workflow.trust.concerns import concerns

pytestmark = pytest.mark.django_db


def codes(campaign):
    return [concern.code for concern in concerns(campaign)]


def test_a_team_member_who_says_yes_to_decoys_goes_on_and_is_named():
    campaign = make_campaign(30, vote_gold_percent=100)
    translator, [validator] = Worker(campaign, Role.TRANSLATOR, team=True), validators(campaign, 1, team=True)
    for _ in range(30):
        translator.translate()
    assert codes(campaign) == []
    while Lease.objects.filter(gold__answer="no").count() < 8:
        validator.vote()
    [concern] = concerns(campaign)
    assert (concern.code, concern.subject) == ("team_trouble", validator.member.pk) and "They missed" in concern.remedy
    assert validator.standing().status == "trusted"
    workers.suspend(validator.standing())
    assert codes(campaign) == []
    workers.restore(validator.standing())
    assert codes(campaign) == []


def test_a_team_members_run_of_junk_or_rejections_is_named_until_it_ends():
    campaign = make_campaign(20, votes_wanted=1, max_cycles=1)
    ana, ben = Worker(campaign, team=True), Worker(campaign, team=True)
    for _ in range(3):
        assert not conduct.team_troubles(campaign)
        ana.translate("asdf")
        ben.vote(False)
    assert conduct.team_troubles(campaign) == {ana.member.pk: ["Their last 3 translations failed the text checks."]}
    for _ in range(7):
        ana.translate()
        ben.vote(False)
    assert "were rejected" in conduct.team_troubles(campaign)[ana.member.pk][0]
    ana.translate()
    ben.vote()
    assert not conduct.team_troubles(campaign)


@pytest.mark.parametrize(("on_bad", "evidence", "is_named"), [(0.05, 40, True), (0.05, 5, False), (0.8, 40, False)])
def test_a_team_member_whose_votes_say_nothing_is_named(on_bad, evidence, is_named):
    campaign = make_campaign(policy="adaptive")
    [validator] = validators(campaign, 1, team=True)
    figures = {"mean": 0.5, "spread": 0.1, "evidence": evidence, "on_good": 0.95, "on_bad": on_bad}
    Rating.objects.create(standing=validator.standing(), campaign=campaign, role=Role.VALIDATOR, **figures)
    assert bool(conduct.team_troubles(campaign)) == is_named


def sit(link, outcomes):
    for outcome in outcomes:
        member = people.join(link, User.objects.create(username=f"joiner{User.objects.count()}"), people.Survey())
        for standing in member.standings.all():
            records.trust(standing) if outcome == "+" else records.suspend(standing, Suspension.QUIZ)


@pytest.mark.parametrize(
    ("outcomes", "is_raised"),
    [("---", False), ("----", True), ("-------+++", True), ("-+--+-+--+-+", False), ("------+++++", False)],
)
def test_a_run_of_failed_quizzes_is_raised_until_others_pass(outcomes, is_raised):
    campaign = make_campaign()
    sit(people.invite(campaign, [Role.TRANSLATOR, Role.VALIDATOR]), outcomes)
    assert ("failed_quizzes" in codes(campaign)) == is_raised


def test_failed_quizzes_are_dropped_with_time_places_or_the_link():
    campaign = make_campaign()
    link, other = (people.invite(campaign, [Role.VALIDATOR]) for _ in range(2))
    sit(link, "-----")
    sit(other, "+" * 12)
    assert [found.link for found in conduct.failed_quizzes(campaign)] == [link]
    with clock.virtual(clock.now() + timedelta(days=8)):
        assert codes(campaign) == []
    invitations.set_places(link, 10)
    assert codes(campaign) == []
    invitations.set_places(link, 500)
    assert codes(campaign) == ["failed_quizzes"]
    invitations.revoke(link)
    assert codes(campaign) == []


def test_accounts_from_one_browser_are_raised_while_two_can_work():
    campaign = make_campaign()
    first, _, third = validators(campaign, 3, browser="one")
    assert [concern.title for concern in concerns(campaign)] == ["3 accounts share a browser"]
    workers.set_team(first.member, True)
    workers.suspend(third.standing())
    assert codes(campaign) == []
