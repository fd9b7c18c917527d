import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from marketplace.models import User
from tests.api.busy import busy_campaign
from tests.api.client import Api
from tests.world import Worker, make_admin, make_campaign
from workflow.audit import faults

SURVEY = {"native_source": False, "native_target": True, "years_source": 9, "years_target": 30, "country": "UY"}


def take_turn(api, campaign, role):
    desk = f"work/{campaign}/{role}/"
    if task := api.post(desk + "next/")["task"]:
        text = f"El autobús sale de la puerta {task['source'].split()[-1]}"
        api.post(desk + "answer/", lease=task["lease"], text=text, is_yes=task["candidates"] == [text], stop=True)


def test_the_script_in_the_docs_runs_a_campaign(live_server, tmp_path):
    docs = (Path(__file__).parents[2] / "docs/admin/api.md").read_text()
    (tmp_path / "run.py").write_text(re.search(r"```python\n(.*?)```", docs, re.DOTALL)[1])
    (tmp_path / "sentences.csv").write_text("id,source\na,The bus leaves from gate 1.\nb,The bus leaves from gate 2.\n")
    admin = Api(make_admin())
    command, env = [sys.executable, "run.py", live_server.url], os.environ | {"TOKEN": admin.secret}
    with subprocess.Popen(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE, text=True) as script:
        try:
            token = script.stdout.readline().split("/")[-2]
            crowd = [Api(User.objects.create(username=f"joiner{number}")) for number in range(3)]
            [campaign] = {api.post(f"join/{token}/", consent=True, **SURVEY)["campaign"]["id"] for api in crowd}
            for _ in range(30):
                if admin.get(f"campaigns/{campaign}/progress/")["open"]:
                    for api in crowd:
                        take_turn(api, campaign, "validator")
                        take_turn(api, campaign, "translator")
            assert script.wait(timeout=30) == 0
        finally:
            script.kill()
    rows = [json.loads(line) for line in (tmp_path / "corpus.jsonl").read_bytes().splitlines()]
    assert [(row["id"], row["translation"]) for row in rows] == [
        ("a", "El autobús sale de la puerta 1."),
        ("b", "El autobús sale de la puerta 2."),
    ]
    assert faults() == []


def test_the_docs_page_works_under_the_content_security_policy(page, live_server):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto("/api/v1/docs/")
    page.get_by_text("/api/v1/work/{campaign}/{role}/answer/").click()
    expect(page.get_by_text("Answer a task and get the next.")).to_be_visible()
    assert all(url.startswith((live_server.url, "data:")) for url in requested)


@pytest.mark.django_db
def test_settings_and_money_go_in_and_come_out_exactly():
    api = Api(make_admin())
    new = {"name": "Urdu", "source_language": "en", "target_language": "ur", "preset": "small-team"}
    assert api.refusal("post", "campaigns/", **new, budget=0.1) == (400, "invalid")
    assert api.refusal("post", "campaigns/", **new, budget="0.0000001") == (400, "invalid")
    made = api.post("campaigns/", **new, budget="999999999999.000001", vote_price="0.002")
    assert (made["budget"], made["vote_price"]) == ("999999999999.000001", "0.002")
    assert (made["target_rtl"], made["votes_wanted"]) == (True, 2)
    assert api.refusal("post", "campaigns/", **new, budget="1") == (400, "bad_settings")

    path = f"campaigns/{made['id']}/"
    changes = {"vote_price": "0.003", "countries": {"validator": ["PK"]}}
    assert api.call("patch", path, changes) == made | changes
    assert api.refusal("patch", path, vote_prise="1") == (400, "invalid")
    assert api.call("put", path + "budget/", {"total": "12.50"})["budget"] == "12.5"
    settings, budget = (row["detail"] for row in api.get(path + "log/")["results"][-2:])
    assert (settings, budget["after"]) == ({"settings": changes}, "12.5")
    assert api.refusal("post", path + "launch/") == (409, "not_ready")
    api.call("delete", path)
    assert api.get("campaigns/")["results"] == []


@pytest.mark.django_db
def test_no_amount_is_shown_in_millionths(client):
    """The dataclasses' money is listed by hand, so look for a whole number under a name that means money."""
    names = re.compile(r"amount|budget|cost|earned|owed|paid|pay$|price|rate$|reward|spen[dt]")
    for title, shape in client.get("/api/v1/schema/").json()["components"]["schemas"].items():
        for name, field in shape.get("properties", {}).items():
            assert not (names.search(name) and field.get("type") == "integer"), f"{title}.{name}"


@pytest.mark.django_db
def test_following_next_visits_each_row_once_and_keeps_the_filter():
    campaign = make_campaign(25, manager=(admin := make_admin()))
    api, path = Api(admin), f"campaigns/{campaign.pk}/"
    dropped = list(campaign.segments.order_by("pk").values_list("pk", flat=True))[::2]
    assert api.post(path + "rulings/", ruling="drop", segments=dropped) == {"done": 13, "refused": 0, "has_more": False}
    address, seen = path + "segments/?status=dropped&limit=5", []
    while address:
        page = api.get(address)
        address, seen = page["next"], seen + [row["id"] for row in page["results"]]
    assert seen == dropped
    assert api.refusal("get", path + "segments/?state=dropped") == (400, "invalid")


@pytest.mark.django_db
def test_an_upload_is_previewed_mapped_and_then_imported():
    campaign = make_campaign(0, launch=False, manager=(admin := make_admin()))
    api, path = Api(admin), f"campaigns/{campaign.pk}/imports/"

    def upload(**fields):
        file = SimpleUploadedFile("a.csv", b"id,Before,After\n1,Good night.,Good day.\n")
        return api.client.post(f"/api/v1/{path}", {"file": file, **fields}).json()

    assert upload()["code"] == "bad_file"
    one = f"{path}{upload(draft='true')['id']}/"
    assert api.get(one + "preview/")["columns"] == ["id", "Before", "After"]
    api.call("put", one, {"columns": {"source": "After"}})
    assert not campaign.segments.exists()
    assert api.post(one + "start/")["state"] == "done"
    assert campaign.segments.get().source == "Good day."


@pytest.mark.django_db
def test_a_worker_is_paid_sees_it_and_leaves():
    busy = busy_campaign()
    admin, worker, path = Api(busy.admin), Api(busy.translator.user), f"campaigns/{busy.campaign.pk}/"
    assert admin.refusal("post", path + "batches/", channel="paypal") == (409, "batch_open")
    admin.post(path + "batches/1/cancel/")
    details = {"method": "mobile", "account": "+254712345678", "holder": "Ana", "provider": "M-Pesa"}
    assert worker.call("put", "me/payout-details/", details) == details
    batch = admin.post(path + "batches/", channel="bank")
    assert f",254712345678,{batch['amount']}," in admin.send("get", path + "batches/2/file/").getvalue().decode()
    assert admin.post(path + "batches/2/paid/")["status"] == "paid"

    [statement] = worker.get("me/statement/")["statements"]
    assert (statement["dues"]["paid"], statement["lines"][0]["amount"]) == (batch["amount"], f"-{batch['amount']}")
    verdicts = worker.get(f"me/{path}translations/")["results"]
    assert [(row["votes_for"], row["reasons_against"]) for row in verdicts] == [(1, []), (0, ["Grammar"])]

    username = worker.get("me/")["username"]
    assert worker.refusal("post", "me/erase/", username="someone", waive=True) == (400, "invalid")
    assert worker.refusal("post", "me/erase/", username=username) == (409, "still_owed")
    worker.post("me/erase/", username=username, waive=True)
    assert worker.refusal("get", "me/") == (401, "authentication_failed")
    assert admin.get(path + "owed/")["summary"]["dues"]["waived"] == statement["dues"]["owed"]


@pytest.mark.django_db
def test_a_link_is_for_any_number_of_strangers_unless_it_says_otherwise():
    campaign = make_campaign(manager=(admin := make_admin()))
    api, links = Api(admin), f"campaigns/{campaign.pk}/invitations/"
    plain, personal = api.post(links, roles=["validator"]), api.post(links, roles=["validator"], team=True, places=1)
    assert (plain["team"], plain["places"], plain["uses"]) == (False, None, 0)
    Api(User.objects.create(username="ana")).post(f"join/{personal['token']}/", consent=True, **SURVEY)
    shown = api.get(links)["results"][1]
    assert (shown["team"], shown["places"], shown["uses"], shown["is_full"]) == (True, 1, 1, True)
    assert api.refusal("post", links, roles=["validator"], places=0) == (400, "invalid")
    assert api.post(f"{links}{personal['id']}/places/", places=None)["is_full"] is False


@pytest.mark.django_db
def test_a_worker_is_moved_into_the_team_and_no_longer_waited_for():
    campaign = make_campaign(manager=(admin := make_admin()))
    api, workers = Api(admin), f"campaigns/{campaign.pk}/workers/"
    ana, ben = Worker(campaign, browser="one"), Worker(campaign, browser="one")
    assert [row["voter"] for row in api.get(workers)["results"]] == [ana.member.pk] * 2
    row = api.post(f"{workers}{ben.member.pk}/team/")
    assert (row["team"], row["voter"], [role["status"] for role in row["roles"]]) == (True, None, ["trusted"] * 2)
    assert [row["id"] for row in api.get(f"{workers}?team=true")["results"]] == [ben.member.pk]
    assert [role["available"] for role in api.post(f"{workers}{ben.member.pk}/stop-waiting/")["roles"]] == [False] * 2
    assert api.post(f"{workers}{ben.member.pk}/team/", team=False)["team"] is False


@pytest.mark.django_db
def test_a_segment_gives_its_wait_and_then_its_caveats():
    campaign = make_campaign(1, manager=(admin := make_admin()))
    api, (ana, ben) = Api(admin), (Worker(campaign, team=True) for _ in range(2))
    segment = f"campaigns/{campaign.pk}/segments/{ana.translate().segment_id}/"
    [wait] = api.get(f"{segment}story/")["waits"]
    assert (wait["cause"], wait["needs_admin"], wait["people"][0]["id"]) == ("open", False, ben.member.pk)
    ben.vote()
    assert api.get(segment)["translation"]["caveats"] == ["one_vote", "fewer_votes"]
    assert api.get(f"campaigns/{campaign.pk}/translations/")["results"][0]["caveats"] == ["one_vote", "fewer_votes"]
