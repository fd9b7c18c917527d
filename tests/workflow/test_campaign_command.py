import json
import os
import subprocess

import pytest
from django.core.management import CommandError, call_command

from marketplace.models import Campaign
from tests.processes import CROWDPLATFORM
from tests.world import Worker, make_admin, make_campaign
from workflow import rulings

CREATE = ["create", "news", "--source", "en", "--target", "es", "--budget", "12.50"]


@pytest.fixture
def run(db, capfd):
    def run(*arguments):
        call_command("campaign", *map(str, arguments))
        return capfd.readouterr().out

    return run


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "sentences.csv"
    path.write_text("Nr;Satz\n007;Un café.\n", encoding="utf-8")
    return path


def test_from_an_empty_home_through_pipes_in_an_ascii_locale(tmp_path):
    env = {name: value for name, value in os.environ.items() if "DATABASE_URL" not in name}
    env |= {"CROWDPLATFORM_HOME": str(tmp_path / "home"), "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

    def run(*arguments, **options):
        return subprocess.run(
            [*CROWDPLATFORM, "campaign", *arguments], env=env, capture_output=True, check=True, **options
        )

    run(*CREATE)
    assert b"Added 1 segment" in run("import", "news", "-", input="Un café.\n".encode()).stdout
    row = json.loads(run("export", "news", "--format", "jsonl", "--all").stdout)
    assert (row["id"], row["source"], row["translation"], row["status"]) == ("row-1", "Un café.", None, "waiting")


def test_the_first_admin_manages_unless_another_is_named(run):
    first, second = make_admin(), make_admin()
    run(*CREATE)
    run("create", "other", *CREATE[2:], "--manager", second.username)
    assert [campaign.managers.get() for campaign in Campaign.objects.order_by("pk")] == [first, second]


def test_a_campaigns_life(run, file, client):
    run(*CREATE, "--policy", "fixed", "--preset", "small-team", "--set", "quiz_size=0", "--set", "vote_price=0.003")
    with pytest.raises(CommandError, match="Import the sentences"):
        run("launch", "news")
    assert "id='007', source='Un café.'" in run(
        "import", "news", file, "--column=source=Satz", "--column=id=Nr", "--preview"
    )
    assert not Campaign.objects.get().segments.exists()
    run("import", "news", file, "--column", "source=Satz")
    run("launch", "news")
    run("budget", "news", "20")
    run("set", "news", "max_cycles=3", 'countries={"validator": ["ES"]}')
    assert client.get(run("invite", "news", "--role", "validator").strip()).status_code == 200
    run("pause", "news")
    status, campaign = json.loads(run("status", "news", "--json")), Campaign.objects.get()
    assert (status["status"], status["segments"], status["budget"]) == ("paused", {"waiting": 1}, "20")
    assert (campaign.votes_wanted, campaign.vote_price, campaign.max_cycles) == (2, 3_000, 3)
    assert run("list").split()[:2] == ["news", "paused"]


def test_a_link_is_for_any_number_of_strangers_unless_it_says_otherwise(run):
    run(*CREATE)
    for options in ([], ["--team"], ["--team", "--places", 2], ["--places", 30]):
        run("invite", "news", *options)
    made = Campaign.objects.get().invitations.order_by("pk").values_list("team", "places")
    assert list(made) == [(False, None), (True, None), (True, 2), (False, 30)]


@pytest.mark.parametrize(("preset", "votes", "above"), [("paper", 5, 80), ("majority", 5, 50), ("small-team", 2, 80)])
def test_a_preset_gives_what_it_names(run, preset, votes, above):
    run(*CREATE, "--preset", preset)
    assert Campaign.objects.values_list("policy", "votes_wanted", "accept_above_percent").get() == (
        "fixed",
        votes,
        above,
    )


def test_status_says_what_needs_the_admin_and_is_finished_only_after_that(run):
    campaign = make_campaign(1, name="news")
    ana, _ = Worker(campaign, team=True), Worker(campaign, team=True)
    ana.skip(ana.next())
    status = json.loads(run("status", "news", "--json"))
    assert not status["finished"] and "stuck" in [concern["code"] for concern in status["concerns"]]
    assert "Needs attention: 1 segment stuck." in run("status", "news")
    rulings.drop(campaign.segments.get())
    assert run("status", "news").startswith("news: finished;")


def test_out_names_the_format_and_may_be_a_folder(run, file, tmp_path):
    run(*CREATE)
    run("import", "news", file, "--column", "source=Satz")
    run("export", "news", "--all", "--out", tmp_path / "out.tmx")
    assert "<seg>Un café.</seg>" in (tmp_path / "out.tmx").read_text(encoding="utf-8")
    run("export", "news", "--all", "--format", "text", "--out", tmp_path / "out")
    assert (tmp_path / "out/corpus.en").read_text(encoding="utf-8") == "Un café.\n"
    with pytest.raises(CommandError, match="is not empty"):
        run("export", "news", "--format", "huggingface", "--out", tmp_path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (CREATE, "already exists"),
        (["create", "x", "--source", "English", "--target", "es", "--budget", "1"], "language code"),
        (["create", "x", *CREATE[2:], "--policy", "threshold"], "best-of method only"),
        (["create", "x", *CREATE[2:], "--manager", "nobody"], "no admin called 'nobody'"),
        (["invite", "news", "--places", "0"], "from 1 to"),
        (["budget", "news", "ten"], "is not an amount"),
        (["set", "news", "max_cycles=many"], "not a value for max_cycles"),
        (["status", "olds"], "no campaign called 'olds'"),
        (["import", "news", "missing.csv"], "Cannot read missing.csv"),
        (["export", "news", "--out", "missing/out.zip"], "Say with --format"),
        (["export", "news", "--out", "missing/out.jsonl"], "Cannot write missing/out.jsonl"),
    ],
)
def test_mistakes_get_a_message(run, arguments, message):
    run(*CREATE)
    with pytest.raises(CommandError, match=message):
        run(*arguments)
