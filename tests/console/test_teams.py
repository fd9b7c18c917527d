"""Invitations, and the admin's decisions about who is in the team."""

import pytest

from marketplace import people
from marketplace.models import Role, User
from tests.console.scenes import console
from tests.world import Worker, validators
from workflow import jobs

pytestmark = pytest.mark.django_db

BOTH = ["translator", "validator"]


def test_a_team_invitation_is_for_one_named_person_unless_it_has_places(client):
    pages = console(client, invites_team=True)
    assert "Name the person" in pages.post("invitations", roles=BOTH).text
    assert "The link for &lt;b&gt;Ana is ready" in pages.post("invitations", roles=BOTH, label="<b>Ana").text
    pages.post("invitations", roles=BOTH, audience="team", places=3)
    pages.post("invitations", roles=BOTH, audience="strangers")
    pages.post("invitations", roles=BOTH, audience="strangers", places=20)
    pages.post("invitations", roles=BOTH, audience="strangers", places=0)
    links = pages.campaign.invitations.order_by("pk")
    assert list(links.values_list("team", "places")) == [(True, 1), (True, 3), (False, None), (False, 20)]

    people.join(links[0], User.objects.create(username="ana"), people.Survey())
    page = pages.get("invitations").text
    assert "1 of 1 place used" in page and ">Full<" in page and "0 of 20 places used" in page
    assert links[0].token not in page and links[1].token in page


def test_a_link_gets_places_but_no_fewer_than_are_used(client):
    pages = console(client)
    link = people.invite(pages.campaign, BOTH)
    for name in ("ana", "ben"):
        people.join(link, User.objects.create(username=name), people.Survey())
    assert "from 2 to" in pages.post("set_places", link.pk, places=1).text
    assert "Enter a whole number" in pages.post("set_places", link.pk, places="few").text
    pages.post("set_places", link.pk, places=2)
    assert not pages.campaign.invitations.open().exists() and "Places: 2" in pages.get("log").text
    pages.post("set_places", link.pk, places="")
    assert pages.campaign.invitations.open().exists()


def test_revoking_the_last_link_lets_best_of_go_on_with_what_it_has(client):
    pages = console(client, segments=1, method="best-of")
    link = people.invite(pages.campaign, [Role.TRANSLATOR])
    for translator in [Worker(pages.campaign, Role.TRANSLATOR, team=True) for _ in range(2)]:
        translator.translate()
    pages.campaign.invitations.exclude(pk=link.pk).update(places=1)
    jobs.run_waiting()
    assert "revoke the link" in pages.get("overview").text
    pages.post("revoke", link.pk)
    jobs.run_waiting()
    segment = pages.campaign.segments.get()
    assert segment.status == "accepted" and "best of fewer translations" in pages.get("segment", segment.pk).text


def test_one_press_moves_a_worker_into_the_team_in_all_roles_and_one_undoes_it(client):
    pages = console(client, gold_units=10)
    worker = Worker(pages.campaign)
    pages.post("set_team", worker.member.pk)
    assert [worker.standing(role).status for role in BOTH] == ["trusted"] * 2
    assert [row.id for row in pages.get("workers", show="team").context["page"]] == [worker.member.pk]
    pages.post("set_team", worker.member.pk, undo="")
    page = pages.get("worker", worker.member.pk).text
    assert "Move into the team" in page and "Moved into the team" in page and "Taken out of the team" in page
    assert not pages.get("workers", show="team").context["page"]


def test_a_segment_goes_on_once_the_admin_stops_waiting_for_someone(client):
    pages = console(client, segments=1, policy="adaptive")
    ana, ben, caro = (Worker(pages.campaign, team=True) for _ in range(3))
    segment = ana.translate().segment
    ben.vote()
    assert [one.id for one in pages.get("segment", segment.pk).context["story"].waits[0].people] == [caro.member.pk]
    pages.post("stop_waiting", caro.member.pk)
    jobs.run_waiting()
    assert "It rests on a single yes." in pages.get("segment", segment.pk).text
    assert pages.get("segments", status="caveats").context["page"].rows == [segment]
    page = pages.get("worker", caro.member.pk).text
    assert (
        "No segment waits for them" in page and "Stop waiting for them" not in page and "No longer waited for" in page
    )


def test_accounts_from_one_browser_name_each_other(client):
    pages = console(client)
    first, second = validators(pages.campaign, 2, browser="one")
    Worker(pages.campaign, browser="another")
    assert second.user.username in pages.get("worker", first.member.pk).text
    assert len(pages.get("workers", show="one-browser").context["page"]) == 2


@pytest.mark.parametrize(
    ("decision", "status", "cause"), [("restore", "trusted", ""), ("suspend", "suspended", "admin")]
)
def test_a_stopped_stranger_is_restored_or_suspended(client, decision, status, cause):
    pages = console(client, segments=5)
    worker = Worker(pages.campaign, Role.TRANSLATOR)
    for _ in range(3):
        worker.translate("asdf")
    assert worker.next().detail == "checks"
    assert "1 translator stopped until you look" in pages.get("overview").text
    page = pages.get("worker", worker.member.pk).text
    assert ">Restore<" in page and ">Suspend<" in page and "Stopped until the admin looks" in page
    assert "stopped until you look" not in pages.post(decision, worker.member.pk, "translator").text
    assert (worker.standing().status, worker.standing().suspension) == (status, cause)
