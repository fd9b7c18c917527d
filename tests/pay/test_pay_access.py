from datetime import timedelta

import pytest
from django.test import Client

from marketplace import clock
from marketplace.models import PayoutDetails
from tests.pay.helpers import Participant, make_study
from tests.world import Worker, make_campaign
from workflow.pay import studies

pytestmark = pytest.mark.django_db


def test_a_resume_link_signs_in_once_and_only_by_post(client):
    participant = Participant(make_study(make_campaign()))
    link = studies.resume_link(participant.participation)
    assert client.get(link).status_code == 200
    assert "_auth_user_id" not in client.session
    assert client.post(link[:-3] + "zz/").status_code == 404
    assert client.post(link).url.endswith("/work/translator/")
    assert client.session["_auth_user_id"] == str(participant.user.pk)
    assert Client().post(link).status_code == 404


@pytest.mark.parametrize("query", ["", studies.PLACEHOLDERS, "PROLIFIC_PID=a,9999&STUDY_ID=b&SESSION_ID=c"])
def test_a_link_without_real_ids_says_so(client, query):
    response = client.get(f"/prolific/{make_study(make_campaign()).key}/?{query}")
    assert (response.status_code, b"open the study from Prolific" in response.content) == (400, True)


@pytest.mark.parametrize("page", ["payout-details/", "tokens/", "data/", "data.json"])
def test_a_browser_left_signed_in_must_give_the_password_again(client, page):
    user = Worker(make_campaign()).user
    user.set_password("a long password")
    user.save()
    client.force_login(user)
    response = client.post(f"/account/{page}", {"account": "thief@example.org", "name": "x", "sure": "on"})
    assert response.url.startswith("/accounts/reauthenticate/")
    assert not PayoutDetails.objects.exists()
    client.post(response.url, {"password": "a long password"})
    assert client.get(f"/account/{page}").status_code == 200


def test_consent_sent_twice_locks_nobody_out_and_lets_no_stranger_in():
    link = f"/prolific/{make_study(make_campaign()).key}/?PROLIFIC_PID=abc&STUDY_ID=b&SESSION_ID=c"
    survey = {"native_source": "no", "native_target": "yes", "years_source": 5, "years_target": 30, "country": "UY"}
    own, strangers = (survey | {"consent": "on", "ticket": Client().get(link).context["ticket"]} for _ in range(2))
    with clock.virtual() as time:
        # Each has cookies of its own, as if the first reply never arrived.
        first, second = Client(), Client()
        assert first.post(link, own).url == second.post(link, own).url
        assert first.session["_auth_user_id"] == second.session["_auth_user_id"]
        assert [Client().post(link, sent).status_code for sent in (strangers, own | {"ticket": ""})] == [403, 403]
        time.advance(timedelta(minutes=10))
        assert Client().post(link, own).status_code == 403
