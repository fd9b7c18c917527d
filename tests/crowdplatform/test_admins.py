import io
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from crowdplatform import admins
from marketplace import clock
from marketplace.models import Campaign, Member, User
from tests.world import make_campaign

pytestmark = pytest.mark.django_db

PASSWORD = "a long enough phrase"


def sign_up(link, username):
    return Client().post(link, {"username": username, "password1": PASSWORD})


def test_the_first_link_makes_the_owner_and_voids_the_others():
    from_the_command_line = Campaign.objects.create(name="early")
    earlier, link = admins.new_admin_link(), admins.new_admin_link()
    assert sign_up(link, "ada").status_code == 302
    assert sign_up(link, "bob").status_code == 404
    assert sign_up(earlier, "bob").status_code == 404
    ada = User.objects.get()
    assert ada.is_staff and ada.is_superuser
    assert ada.managed_campaigns.get() == from_the_command_line


def test_a_weak_password_does_not_spend_the_link(client):
    link = admins.new_admin_link()
    assert "too short" in client.post(link, {"username": "ada", "password1": "abc"}).text
    assert sign_up(link, "ada").status_code == 302


def test_links_expire():
    with clock.virtual() as time:
        link = admins.new_admin_link()
        time.advance(timedelta(days=3, seconds=1))
        assert sign_up(link, "ada").status_code == 404


def test_only_the_owner_invites_admins(client):
    client.force_login(User.objects.create(username="ada", is_staff=True, is_superuser=True))
    link = client.post("/site/accounts/", {"invite": ""}).context["admin_link"]
    bob = User.objects.create(username="bob")
    client.force_login(bob)
    assert client.post(link).status_code == 302
    bob.refresh_from_db()
    assert bob.is_staff and not bob.is_superuser
    assert client.post("/site/accounts/", {"invite": ""}).status_code == 403


def test_a_removed_admin_is_shut_out_at_once_and_the_owner_takes_over(client):
    ada = User.objects.create(username="ada", is_staff=True, is_superuser=True)
    bob = User.objects.create(username="bob", is_staff=True)
    campaign = make_campaign(manager=bob)
    client.force_login(bob)
    call_command("admin", "remove", "bob")
    assert [client.get(path).status_code for path in ("/console/", f"/console/{campaign.pk}/")] == [403, 404]
    assert campaign.managers.get() == ada
    with pytest.raises(CommandError, match="ada is the owner"):
        call_command("admin", "remove", "ada")


def test_an_admin_resets_only_those_who_work_for_them_alone(client):
    ada, bob = (User.objects.create(username=name, is_staff=True) for name in ("ada", "bob"))
    mine, theirs = (Campaign.objects.create(name=name) for name in ("mine", "theirs"))
    mine.managers.add(ada)
    theirs.managers.add(bob)
    Member.objects.create(campaign=mine, user=bob)
    for username, campaigns in {"own": [mine], "both": [mine, theirs], "other": [theirs], "none": []}.items():
        user = User.objects.create(username=username)
        for campaign in campaigns:
            Member.objects.create(campaign=campaign, user=user)
    client.force_login(ada)
    granted = [
        user.username
        for user in User.objects.all()
        if "reset_link" in client.post("/site/accounts/", {"username": user.username}).context
    ]
    assert granted == ["own"]


def test_a_reset_link_sets_a_password_once(client):
    User.objects.create_user("ada", password="forgotten")
    call_command("admin", "reset-password", "Ada", stdout=(printed := io.StringIO()))
    link = printed.getvalue().strip().removeprefix("http://127.0.0.1:8000")
    client.post(client.get(link).url, {"password1": PASSWORD, "password2": PASSWORD})
    assert User.objects.get().check_password(PASSWORD)
    assert Client().get(link).context["token_fail"]
