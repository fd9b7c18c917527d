import csv
import io
import json
import zipfile
from datetime import datetime

import pytest

from marketplace.models import Lease, Role, User
from ranking.models import Slate
from tests.world import Worker, make_campaign, validators
from translation.models import Translation
from workflow import campaigns, exporting, importing, workers
from workflow.trust import audits

pytestmark = pytest.mark.django_db


@pytest.fixture
def campaign(tmp_path):
    """Row 1 is accepted at its second translation, row 3 repeats it, and row 2 has not been started."""
    campaign = make_campaign(segments=0, launch=False, name="Señales")
    path = tmp_path / "file.csv"
    path.write_text("id,source,context,topic\n1,Stop.,a,road\n2,Go.,b,\n3,Stop.,c,rail\n")
    importing.import_file(campaign, path)
    campaign = campaigns.launch(campaign)
    judges = validators(campaign)
    for text, yeses in [("Siga.", 2), ("=Alto.", 5)]:
        Worker(campaign, Role.TRANSLATOR).translate(text)
        for number, judge in enumerate(judges):
            judge.vote(number < yeses)
    return campaign


def content(campaign, format, **options):
    return b"".join(exporting.export(campaign, format, **options).chunks)


def objects(campaign, **options):
    return [json.loads(line) for line in content(campaign, "jsonl", **options).splitlines()]


def rows(campaign, format):
    return list(csv.DictReader(io.StringIO(content(campaign, format).decode())))


def test_each_accepted_row_comes_out_with_its_provenance(campaign):
    first, copy = objects(campaign)
    translator = campaign.members.get(translations__chosen=True).pseudonym
    assert first == {
        "id": "1",
        "source": "Stop.",
        "translation": "=Alto.",
        "status": "accepted",
        "context": "a",
        "document": "",
        "confidence": 1.0,
        "score": None,
        "cycle": 2,
        "translator": translator,
        "licence": "CC-BY-4.0",
        "topic": "road",
        "caveats": "strangers_only",
    }
    assert list(first)[-3:] == ["licence", "topic", "caveats"]
    assert copy == first | {"id": "3", "context": "c", "topic": "rail"}


def test_everything_is_every_row_in_import_order(campaign):
    found = [(row["id"], row["status"], row["translation"]) for row in objects(campaign, everything=True)]
    assert found == [("1", "accepted", "=Alto."), ("2", "waiting", None), ("3", "accepted", "=Alto.")]


def test_a_suspension_counts_even_before_its_job_has_run(campaign):
    workers.suspend(campaign.standings.filter(role=Role.VALIDATOR).first())
    assert objects(campaign) == []
    assert [row["_tainted"] for row in rows(campaign, "crowdflower-full")].count("true") == 2


@pytest.mark.parametrize("format", exporting.FORMATS)
def test_every_format_has_the_text_and_no_name(campaign, format):
    User.objects.update(email="someone@example.org")
    data = content(campaign, format)
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        data = b"".join(map(archive.read, archive.namelist()))
    assert b"=Alto." in data
    assert not [
        name for name in ["example.org", *User.objects.values_list("username", flat=True)] if name.encode() in data
    ]


def test_answer_reports(campaign):
    results = rows(campaign, "mturk")
    assert [row["Reward"] for row in results] == ["$0.01"] * 2 + ["$0.002"] * 10
    assert len({row["AssignmentId"] for row in results}) == 12
    units = rows(campaign, "crowdflower-aggregated")
    assert [(unit["shown_translation"], unit["correct"], unit["correct:confidence"]) for unit in units[1:]] == [
        ("Siga.", "No", "0.6"),
        ("'=Alto.", "Yes", "1.0"),
    ]


def test_times_are_in_utc_whatever_the_sites_zone(campaign, settings):
    settings.TIME_ZONE = "Asia/Karachi"
    Lease.objects.update(taken_at=datetime.fromisoformat("2024-03-05 02:00+05:00"))
    Translation.objects.update(created_at=datetime.fromisoformat("2024-03-05 02:00:42.25+05:00"))
    result, full = rows(campaign, "mturk")[0], rows(campaign, "crowdflower-full")[0]
    assert (result["AcceptTime"], result["WorkTimeInSeconds"]) == ("Mon Mar 04 21:00:00 GMT 2024", "42")
    assert full["_created_at"] == "3/4/2024 21:00:42"


def test_gold_answers_are_reported_with_their_misses():
    campaign = make_campaign(gold_units=20)
    Worker(campaign, Role.VALIDATOR).sit_quiz(misses=1)
    report = rows(campaign, "crowdflower-full")
    assert {(row["_golden"], row["_trust"]) for row in report} == {("true", "0.9")}
    assert sorted(row["_missed"] for row in report) == [""] * 9 + ["true"]


def test_the_data_card_counts_workers_pay_and_quality(campaign):
    audits.judge(audits.draw(campaign, "Reviewer", 1).items.get(), is_right=True)
    card = zipfile.ZipFile(io.BytesIO(content(campaign, "huggingface"))).read("README.md").decode()
    for fact in [
        "license: cc-by-4.0",
        "**Rows:** 2",
        "random sample:** 100.0% (95% interval 20.7% to 100.0%); 1 judged",
        "**Workers:** 7",
        "**Validators:** 5, who gave 10 votes at a mean of $0.002",
        "bonuses:** $0.04",
        "**Distinct segments accepted:** 1 of 2",
    ]:
        assert fact in card


def test_ballots_are_reported_with_the_text_that_they_picked(campaign):
    rejected, accepted = Translation.objects.order_by("cycle")
    slate = Slate.objects.create(campaign=campaign, segment=accepted.segment, groups=[[rejected.pk], [accepted.pk]])
    for vote, pick in zip(accepted.votes.all(), [rejected, rejected, rejected, accepted], strict=False):
        slate.ballots.create(standing=vote.standing, lease=vote.lease, places=[[pick.pk]])
    unit = rows(campaign, "crowdflower-aggregated")[-1]
    assert (unit["id"], unit["best"], unit["best:confidence"], unit["correct"]) == ("1", "Siga.", "0.75", "")
