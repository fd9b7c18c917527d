import re

import pytest
from django.test import Client
from django.urls import reverse

from crowdplatform import admins
from marketplace import people
from marketplace.models import User
from tests.processes import free_port
from tests.world import make_campaign

pytestmark = [pytest.mark.sqlite, pytest.mark.django_db]

PASSWORD = "a long enough phrase"


def sign_in(username, password, address="192.0.2.1"):
    return Client(REMOTE_ADDR=address).post("/accounts/login/", {"login": username, "password": password})


@pytest.fixture
def mail_server(settings):
    settings.EMAIL_URL = "smtp://127.0.0.1"
    settings.PUBLIC_URL = "https://crowd.example.org"
    settings.ALLOWED_HOSTS = ["*"]
    User.objects.create_user("ada", "ada@example.org", "forgotten")


def test_a_classroom_signs_in_from_one_address_despite_typos():
    for seat in range(40):
        User.objects.create_user(f"pupil{seat}", password=PASSWORD)
        assert sign_in(f"pupil{seat}", "a typo").status_code == 200
        assert sign_in(f"pupil{seat}", PASSWORD).status_code == 302


def test_guessing_one_password_is_stopped_from_any_address():
    User.objects.create_user("ada", password=PASSWORD)
    User.objects.create_user("bob", password=PASSWORD)
    for guess in range(10):
        sign_in("ada", f"guess {guess}", f"192.0.2.{guess}")
    assert "Too many failed login attempts" in sign_in("ada", PASSWORD, "192.0.2.99").text
    assert sign_in("bob", PASSWORD).status_code == 302


def test_guessing_at_many_accounts_is_stopped_by_address():
    User.objects.create_user("ada", password=PASSWORD)
    for guess in range(100):
        sign_in(f"user{guess}", PASSWORD)
    assert "Too many failed login attempts" in sign_in("ada", PASSWORD).text
    assert sign_in("ada", PASSWORD, "192.0.2.2").status_code == 302


def test_sign_up_is_limited_by_address(settings):
    settings.ACCOUNT_RATE_LIMITS = {"signup": "3/m/ip"}
    link = admins.new_admin_link()
    assert [Client().post(link).status_code for _ in range(4)] == [200, 200, 200, 429]
    assert Client().post("/prolific/any-study/").status_code == 429
    assert Client(REMOTE_ADDR="192.0.2.2").post(link).status_code == 200


def test_without_a_mail_server_the_reset_page_says_whom_to_ask(client):
    assert "sends no e-mail" in client.get("/accounts/password/reset/").text


def test_the_reset_mail_links_to_the_public_address(client, mail_server, mailoutbox):
    client.post("/accounts/password/reset/", {"email": "ada@example.org"}, HTTP_HOST="elsewhere.example")
    link = re.search(r"https://crowd\.example\.org(/accounts/password/reset/key/\S+)", mailoutbox[0].body)[1]
    client.post(client.get(link).url, {"password1": PASSWORD, "password2": PASSWORD})
    assert User.objects.get().check_password(PASSWORD)


def test_a_mail_server_that_is_down_is_logged_and_not_shown(client, mail_server, settings, caplog):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    assert client.post("/accounts/password/reset/", {"email": "ada@example.org"}).status_code == 302
    assert "mail server did not take" in caplog.text


def test_an_invitation_takes_a_classroom_but_not_a_flood():
    link = reverse("workbench:join", args=[people.invite(make_campaign(), ["translator"]).token])
    client = Client()
    statuses = []
    for seat in range(201):
        client.cookies.clear()
        statuses.append(client.post(link, {"username": f"pupil{seat}", "password1": PASSWORD}).status_code)
    assert statuses == [302] * 200 + [429]
