"""Whatever was accepted on weak or suspect grounds says so in the export."""

import io
import json
import zipfile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from marketplace.models import Role, Segment
from policies.votes.decision import Caveat
from tests.world import Worker, make_campaign, validators
from workflow import exporting, rulings, workers
from workflow.exporting.pairs import pairs
from workflow.trust import audits, caveats, fraud
from workflow.trust.concerns import concerns

pytestmark = pytest.mark.django_db


def content(campaign, format):
    return b"".join(exporting.export(campaign, format).chunks)


def exported(campaign):
    return [json.loads(line)["caveats"] for line in content(campaign, "jsonl").splitlines()]


def asked(campaign):
    return [(concern.code, concern.level) for concern in concerns(campaign) if concern.code != "audit_wrong"]


class Crowd:
    def __init__(self, size, team=False):
        self.campaign = make_campaign(size, votes_wanted=2)
        self.translator = Worker(self.campaign, Role.TRANSLATOR, team=team)
        self.judges = validators(self.campaign, 2, team=team)
        # Never asked, but the two judges are then no closed circle.
        validators(self.campaign, 1, team=team)

    def accept(self, text=None):
        translation = self.translator.translate(text)
        for judge in self.judges:
            judge.vote()
        return translation

    def audit(self, size, wrong=0):
        for number, item in enumerate(audits.draw(self.campaign, "Reviewer", size).items.all()):
            audits.judge(item, number >= wrong)


def test_every_caveat_has_words():
    assert set(caveats.WORDS) == {*Caveat, *caveats.Doubt}


def test_a_failed_check_is_marked_on_copies_too_until_the_admin_rules():
    crowd = Crowd(2, team=True)
    crowd.accept()
    doubtful = crowd.accept("El autobús sale de la puerta 77.")
    copy = {"external_id": "copy", "fingerprint": 0, "status": "copy", "original": doubtful.segment}
    Segment.objects.create(campaign=crowd.campaign, source=doubtful.segment.source, **copy)
    assert exported(crowd.campaign) == ["", "failed_checks", "failed_checks"]
    rulings.accept(doubtful)
    assert exported(crowd.campaign) == [""] * 3


@pytest.mark.parametrize("who", ["translator", "voter"])
def test_an_open_sign_of_fraud_marks_what_rests_on_that_worker(who):
    crowd = Crowd(2, team=True)
    crowd.accept()
    suspect = crowd.translator if who == "translator" else crowd.judges[0]
    crowd.translator, crowd.judges = Worker(crowd.campaign, team=True), validators(crowd.campaign, 2, team=True)
    crowd.accept()
    sign = crowd.campaign.suspicions.create(member=suspect.member, sign="pasting", summary="Pasted.")
    assert exported(crowd.campaign) == ["suspect_worker", ""]
    fraud.dismiss(sign)
    assert exported(crowd.campaign) == ["", ""]


def test_a_suspended_translators_work_is_marked():
    crowd = Crowd(1)
    crowd.accept()
    workers.suspend(crowd.translator.standing())
    assert exported(crowd.campaign) == ["strangers_only suspect_worker"]


def test_an_audit_is_asked_for_and_confirms_what_was_accepted_before_it():
    crowd = Crowd(22)
    for _ in range(21):
        crowd.accept()
    crowd.audit(19)
    assert set(exported(crowd.campaign)) == {"strangers_only"} and asked(crowd.campaign) == [("audit_wanted", "warn")]
    crowd.audit(20, wrong=2)
    assert sorted(exported(crowd.campaign)) == [""] * 19 + ["failed_audit"] * 2 and asked(crowd.campaign) == []
    crowd.accept()
    assert exported(crowd.campaign)[-1] == "strangers_only" and asked(crowd.campaign) == [("audit_wanted", "info")]
    crowd.audit(20, wrong=3)
    assert all("strangers_only" in row for row in exported(crowd.campaign))
    assert asked(crowd.campaign) == [("audit_failed", "warn")]


def test_a_small_corpus_is_confirmed_by_judging_all_of_it():
    crowd = Crowd(1)
    crowd.campaign.standings.latest("pk").delete()
    crowd.accept()
    assert exported(crowd.campaign) == ["same_validators strangers_only"]
    crowd.audit(1)
    assert exported(crowd.campaign) == [""]


def test_caveats_are_in_every_format_that_has_confidence_and_counted_in_the_card():
    crowd = Crowd(2)
    crowd.accept()
    rulings.accept(crowd.accept())
    assert content(crowd.campaign, "csv").decode().splitlines()[1].endswith(',"strangers_only"')
    assert content(crowd.campaign, "tmx").count(b'<prop type="x-caveats">strangers_only</prop>') == 1
    workbook, folder = (zipfile.ZipFile(io.BytesIO(content(crowd.campaign, name))) for name in ("xlsx", "huggingface"))
    assert b"strangers_only" in b"".join(map(workbook.read, workbook.namelist()))
    assert json.loads(folder.read("data/train.jsonl").splitlines()[0])["caveats"] == "strangers_only"
    card = folder.read("README.md").decode()
    assert "strangers\\_only:** 1. " in card and "accepted with none:** 1" in card and "strangers:** 3" in card


def test_the_rows_come_from_one_statement():
    crowd = Crowd(3)
    for _ in range(3):
        crowd.accept()
    crowd.campaign.suspicions.create(member=crowd.judges[0].member, sign="fast_votes", summary="Fast.")
    with CaptureQueriesContext(connection) as queries:
        assert len(list(pairs(crowd.campaign, everything=True))) == 3
    assert sum("translation_translation" in query["sql"] for query in queries) == 1
