import json
from datetime import UTC, datetime, timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection

from api import throttling
from marketplace import clock, people, tokens
from marketplace.models import Flag, GoldAnswer, LedgerEntry, Role, Token
from tests.api.client import Api
from tests.best_of.crowd import best_of, write
from tests.world import Worker, knows, make_admin, make_campaign
from workflow import campaigns, gold

pytestmark = pytest.mark.django_db


def at_work(campaign, role):
    return Api(Worker(campaign, role).user), f"work/{campaign.pk}/{role}/"


def test_one_request_takes_an_answer_and_gives_the_next_task():
    api, desk = at_work(make_campaign(), Role.TRANSLATOR)
    task = api.post(desk + "next/")["task"]
    assert (task["question"], task["source"], task["price"]) == ("translate", "The bus leaves from gate 1.", "0.01")

    answer = {"lease": task["lease"], "text": "El autobús sale de la puerta 1."}
    first = api.post(desk + "answer/", **answer)
    assert first["receipt"] == {"paid": "0.01", "miss": None, "standing": ""}
    assert first["task"]["source"] == "The bus leaves from gate 2."
    assert api.post(desk + "answer/", **answer) == first
    assert LedgerEntry.objects.count() == 1


def test_a_warning_names_its_checks_and_can_be_confirmed():
    api, desk = at_work(make_campaign(), Role.TRANSLATOR)
    task = api.post(desk + "next/")["task"]
    copy = {"lease": task["lease"], "text": task["source"]}
    warning = api.send("post", desk + "answer/", copy)
    assert (warning.status_code, warning.json()["code"]) == (400, "warned")
    assert "copy" in warning.json()["problems"]
    reply = api.post(desk + "answer/", **copy, confirmed=True, stop=True)
    assert (reply["receipt"]["paid"], reply["task"]) == ("0.01", None)


def test_skip_flag_and_no_work():
    api, desk = at_work(make_campaign(segments=2), Role.TRANSLATOR)
    second = api.post(desk + "skip/", lease=api.post(desk + "next/")["task"]["lease"])["task"]
    assert api.post(desk + "flag/", lease=second["lease"], reason="Cut off")["no_work"]["reason"] == "nothing_left"
    assert Flag.objects.get().reason == "Cut off"


def test_a_missed_question_can_be_contested():
    api, desk = at_work(make_campaign(gold_units=12), Role.VALIDATOR)
    task = api.post(desk + "next/")["task"]
    receipt = api.post(desk + "answer/", lease=task["lease"], is_yes=not knows(task["candidates"][0]))["receipt"]
    assert receipt["miss"]["reason"] == GoldAnswer.objects.get().gold.reason != ""
    api.post(desk + "contest/", lease=task["lease"], reason="It is fine")
    assert GoldAnswer.objects.get(lease__token=task["lease"]).contest_reason == "It is fine"


def test_another_workers_lease_and_campaign_are_not_found():
    campaign = make_campaign()
    lease = str(Worker(campaign).next().lease)
    api, desk = at_work(campaign, Role.TRANSLATOR)
    assert api.refusal("post", desk + "answer/", lease=lease, text="Hola") == (404, "not_found")
    assert api.refusal("post", f"work/{make_campaign().pk}/translator/next/") == (404, "not_found")
    assert api.refusal("post", f"work/{10**30}/translator/next/") == (404, "not_found")


@pytest.mark.parametrize(
    "body", ["{", "[]", "null", '{"txet": 1}', '{"\\ud800": 1}', '{"ranking": [[]]}', "[" * 100_000], ids=range(7)
)
def test_a_malformed_body_gets_the_one_error_shape(body):
    api, desk = at_work(make_campaign(), Role.TRANSLATOR)
    response = api.send("post", desk + "answer/", body)
    assert response.status_code == 400
    assert response.json()["code"] in ("invalid", "parse_error")
    assert response.json()["detail"]


def test_a_token_is_stored_hashed_and_dies_when_revoked(client):
    worker = Worker(make_campaign())
    call_command("token", "create", worker.user.username, stdout=(printed := StringIO()))
    secret = printed.getvalue().strip()
    assert secret not in str(Token.objects.values().get())

    url, header = f"/api/v1/work/{worker.campaign.pk}/translator/next/", {"Authorization": f"Bearer {secret}"}
    assert client.post(url, headers=header).status_code == 200
    call_command("token", "revoke", worker.user.username, Token.objects.get().pk)
    assert client.post(url, headers=header).json()["code"] == "authentication_failed"
    client.force_login(worker.user)
    assert client.post(url).status_code == 401


def test_authenticating_is_one_query_and_no_write():
    api, desk = at_work(make_campaign(), Role.TRANSLATOR)
    api.post(desk + "next/")
    statements = []

    def note(execute, sql, *rest):
        statements.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        api.post(desk + "next/")
    assert [sql.split()[0] for sql in statements if "marketplace_token" in sql] == ["SELECT"]


def test_too_many_requests_are_refused_until_the_next_minute(settings):
    settings.API_REQUESTS_PER_MINUTE = 3
    api, desk = at_work(make_campaign(), Role.TRANSLATOR)
    with clock.virtual(datetime(2030, 1, 1, 0, 0, 45, tzinfo=UTC)) as time:
        replies = [api.send("post", desk + "next/") for _ in range(4)]
        assert [reply.status_code for reply in replies] == [200, 200, 200, 429]
        assert (replies[-1]["Retry-After"], replies[-1].json()["code"]) == ("15", "throttled")
        time.advance(timedelta(seconds=15))
        api.post(desk + "next/")


def test_processes_share_the_limit(settings):
    settings.API_REQUESTS_PER_MINUTE = 200
    _, secret = tokens.create(Worker(make_campaign()).user, "Busy")
    processes = [throttling.Tally() for _ in range(3)]
    admitted = sum(process.admit(tokens.use(secret), minute=7) for _ in range(200) for process in processes)
    assert 200 <= admitted < 200 + 3 * throttling.BLOCK


def test_a_new_password_revokes_the_tokens(client):
    user = Worker(make_campaign()).user
    user.set_password("the old password")
    user.save()
    api = Api(user)
    client.post("/accounts/login/", {"login": user.username, "password": "the old password"})
    api.get("me/")
    new = {"oldpassword": "the old password", "password1": "a newer one!", "password2": "a newer one!"}
    client.post("/accounts/password/change/", new)
    assert api.refusal("get", "me/") == (401, "authentication_failed")


@pytest.mark.parametrize("share", ["nan", "inf", 10**400, [], "\ud800"], ids=range(5))
def test_a_number_that_is_none_is_refused(share):
    campaign = make_campaign(manager=(admin := make_admin()))
    assert Api(admin).refusal("patch", f"campaigns/{campaign.pk}/", delta=share) == (400, "invalid")
    api, desk = at_work(campaign, Role.TRANSLATOR)
    answer = {"lease": api.post(desk + "next/")["task"]["lease"], "text": "Hola", "confirmed": True}
    assert api.refusal("post", desk + "answer/", **answer, active_seconds=share) == (400, "invalid")


def test_ballots_on_a_control_and_on_real_work_look_alike_in_the_data_download():
    campaign = best_of(launch=False, quiz_size=1)
    api, desk = at_work(campaign, Role.RANKER)
    texts = ["mi hermana compra pan.", "mi hermana vende pan.", "hermana pan.", "mi tía vende arroz."]
    write(campaigns.launch(campaign), *texts)
    gold.add(campaign, [gold.control("Good.", "bien", ["mal"])])
    task = api.post(desk + "next/")["task"]
    assert api.refusal("post", desk + "answer/", lease=task["lease"], ranking=[7])[0] == 400
    for best in ("bien", texts[0]):
        task = api.post(desk + "answer/", lease=task["lease"], ranking=[task["candidates"].index(best)])["task"]
    [own] = json.loads(api.send("get", "me/data/").getvalue())["campaigns"]
    assert [(row["role"], row["answer"]) for row in own["judgments"]] == [("ranker", "bien"), ("ranker", texts[0])]


def test_with_no_role_each_task_is_the_one_most_needed():
    campaign = make_campaign(policy="adaptive")
    ana, ben = (Worker(campaign, team=True) for _ in range(2))
    ana.translate()
    api, desk = Api(ben.user), f"work/{campaign.pk}/"
    vote = api.post(desk + "next/")["task"]
    first = api.post(desk + "answer/", lease=vote["lease"], is_yes=True)["task"]
    assert [(task["role"], task["question"]) for task in (vote, first)] == [
        ("validator", "vote"),
        ("translator", "translate"),
    ]
    second = api.post(desk + "skip/", lease=first["lease"])["task"]
    assert api.post(desk + "flag/", lease=second["lease"], reason="Cut off")["task"] is None
    assert Flag.objects.get().reason == "Cut off"
    assert api.refusal("post", desk + "contest/", lease=vote["lease"], reason="Why?") == (404, "not_found")
    assert api.refusal("post", f"work/{make_campaign().pk}/next/") == (404, "not_found")


def test_a_role_keeps_to_its_tasks_and_says_what_else_there_is():
    campaign = make_campaign(segments=1, policy="adaptive")
    ana, ben = (Worker(campaign, team=True) for _ in range(2))
    ana.translate()
    told = {one: Api(one.user).post(f"work/{campaign.pk}/translator/next/")["no_work"] for one in (ana, ben)}
    assert (told[ana]["other_work"], told[ana]["may_come"], told[ben]["other_work"]) == (False, True, True)


def test_joining_a_team_by_a_link_with_one_place():
    campaign = make_campaign(gold_units=12)
    stranger, late = (Api(Worker(campaign).user) for _ in range(2))
    link = f"join/{people.invite(campaign, [Role.TRANSLATOR], team=True, places=1).token}/"
    survey = {"consent": True, "native_source": True, "native_target": True, "country": "PE"}
    survey |= {"years_source": 9, "years_target": 9}
    assert (stranger.get(link)["team"], stranger.get(link)["is_full"]) == (True, False)
    assert [stranger.post(link, **survey)["team"] for _ in range(2)] == [True, True]
    assert stranger.post(f"work/{campaign.pk}/next/")["task"]["quiz"] is None
    assert late.get(link)["is_full"] and late.refusal("post", link, **survey) == (409, "invitation_full")
