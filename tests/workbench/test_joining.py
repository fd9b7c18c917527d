import pytest
from django.urls import reverse

from marketplace import people
from marketplace.models import Member, Role, User
from tests.workbench.pages import work_url
from tests.world import Worker, make_campaign

pytestmark = pytest.mark.django_db

ACCOUNT = {"username": "amara", "password1": "lamp river seven"}
SURVEY = {"native_source": "no", "years_source": 6, "native_target": "yes", "years_target": 30, "country": "PE"}


def link(campaign, *roles):
    return reverse("workbench:join", args=[people.invite(campaign, roles or [Role.TRANSLATOR]).token])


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
    assert client.get(link(worker.campaign, Role.TRANSLATOR)).url == "/"
    assert client.post(link(worker.campaign, Role.VALIDATOR)).url == work_url(worker, Role.VALIDATOR)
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
