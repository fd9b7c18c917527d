import pytest
from django.test import Client
from django.urls import reverse

from marketplace import people
from marketplace.models import Invitation, Member, Role, User
from tests.workbench.pages import ACCOUNT, SURVEY, as_worker, link, sign_up_and_join, work_button_url, work_url
from tests.world import Worker, make_campaign
from workflow import workers

pytestmark = pytest.mark.django_db


def test_an_invitation_leads_through_account_and_consent_to_work(client):
    url = link(make_campaign(consent_text="We pay each Friday.", licence="CC0-1.0"))
    terms = client.post(url, ACCOUNT, follow=True).text
    assert "We pay each Friday." in terms and "CC0-1.0" in terms and "keystrokes are not recorded" in terms
    assert not Member.objects.exists()

    assert "gate 1" in client.post(url, SURVEY | {"consent": "on"}, follow=True).text
    member = Member.objects.get(user__username="amara")
    assert (member.native_source, member.native_target, member.years_source, member.country) == (False, True, 6, "PE")


@pytest.mark.parametrize("fault", [{"consent": ""}, {"country": "XX"}, {"years_target": -1}, {"native_source": ""}])
def test_nobody_joins_without_consent_and_a_sound_survey(client, fault):
    url = link(make_campaign())
    client.post(url, ACCOUNT)
    assert "need another look" in client.post(url, SURVEY | {"consent": "on"} | fault).text
    assert not Member.objects.exists()


def test_there_is_no_sign_up_without_a_live_invitation(client):
    invitation = people.invite(make_campaign(), [Role.TRANSLATOR])
    people.revoke(invitation)
    assert client.post(reverse("workbench:join", args=[invitation.token]), ACCOUNT).status_code == 404
    assert client.post(reverse("workbench:join", args=["guess"]), ACCOUNT).status_code == 404
    assert "You need an invitation" in client.post(reverse("account_signup"), ACCOUNT).text
    assert not User.objects.exists()


def test_a_second_invitation_adds_its_role_without_a_second_survey(client):
    worker = Worker(make_campaign(), Role.TRANSLATOR, country="MX")
    client.force_login(worker.user)
    assert client.get(link(worker.campaign, Role.TRANSLATOR)).url == work_button_url(worker.campaign)
    assert client.post(link(worker.campaign, Role.VALIDATOR)).url == work_button_url(worker.campaign)
    assert worker.member.standings.count() == 2
    assert Member.objects.get().country == "MX"


@pytest.mark.parametrize(
    ("role", "target", "chosen", "expected"),
    [
        (Role.VALIDATOR, "es", None, "es"),
        (Role.VALIDATOR, "es-MX", None, "es"),
        (Role.VALIDATOR, "es", "en", "en"),
        (Role.VALIDATOR, "ta", None, "en"),
        (Role.TRANSLATOR, "es", None, "en"),
        (Role.TRANSLATOR, "ta", "es", "es"),
    ],
)
def test_validators_into_spanish_get_spanish_unless_they_choose(client, role, target, chosen, expected):
    worker = Worker(make_campaign(target=target), role)
    if chosen:
        client.post(reverse("set_language"), {"language": chosen})
    pages = [client.get(link(worker.campaign, role), headers={"Accept-Language": "en"})]
    client.force_login(worker.user)
    pages += [client.get(url, headers={"Accept-Language": "en"}) for url in ("/", work_url(worker))]
    assert [page["Content-Language"] for page in pages] == [expected] * 3
    assert ("Mi trabajo" in pages[1].text) == (expected == "es")


@pytest.mark.parametrize("team", [True, False])
def test_the_terms_are_true_for_the_team_and_for_strangers(client, team):
    campaign = make_campaign(quiz_size=10)
    url = link(campaign, team=team)
    offered = client.post(url, ACCOUNT, follow=True).text
    page = client.post(url, SURVEY | {"consent": "on"}, follow=True).text
    assert 'data-question="translate"' in page and ("Outside the quiz" in page) != team
    for terms in (offered, client.get(reverse("workbench:terms", args=[campaign.pk])).text):
        assert "wrong on purpose" in terms and "count as one voter" in terms
        assert {words in terms for words in ("you sit no quiz", "never suspends you")} == {team}
        assert {words in terms for words in ("A short quiz", "no more work", "translating stops")} == {not team}


def test_a_used_personal_link_makes_no_account_and_leads_its_owner_back(client):
    campaign = make_campaign()
    url = link(campaign, team=True, places=1)
    sign_up_and_join(client, url)
    assert client.get(url).url == work_button_url(campaign)

    phone = Client()
    for page in (phone.get(url), phone.post(url, ACCOUNT | {"username": "intruder"})):
        assert page.status_code == 200 and "are taken" in page.text and "Create my account" not in page.text
    assert User.objects.count() == 1 and f'name="next" value="{url}"' in page.text
    signing_in = {"login": "amara", "password": ACCOUNT["password1"], "next": url}
    assert "gate 1" in phone.post(reverse("account_login"), signing_in, follow=True).text

    workers.set_team(Member.objects.get(), False)
    assert client.post(url).url == work_button_url(campaign) and not Member.objects.get().team
    people.revoke(Invitation.objects.get())
    assert client.get(url).url == work_button_url(campaign)


def test_the_last_place_can_go_between_the_account_and_the_consent(client):
    url = link(make_campaign(), places=1)
    client.post(url, ACCOUNT)
    sign_up_and_join(Client(), url, "quicker")
    page = client.post(url, SURVEY | {"consent": "on"}).text
    assert "are taken" in page and "signed in as amara" in page
    assert Member.objects.get().user.username == "quicker"


def test_a_stranger_who_opens_a_team_link_leaves_the_quiz(client):
    worker = Worker(make_campaign(gold_units=12), Role.TRANSLATOR)
    assert worker.next().quiz
    url = link(worker.campaign, team=True, places=1)
    assert "puts you in the admin" in as_worker(client, worker).get(url).text
    assert 'data-question="translate"' in client.post(url, follow=True).text

    record = reverse("workbench:record", args=[worker.campaign.pk])
    assert "In the team" in client.get(record).text and "You became a member" in client.get(record).text
    workers.set_team(worker.member, False)
    assert "In the team" not in client.get(record).text and "took you out of the team" in client.get(record).text
