"""Whole campaigns beside a real job runner, which alone fits and scores."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random
from statistics import fmean

import pytest
from django.db import connection

from marketplace import people
from marketplace.models import Role
from tests.best_of.crowd import TRUTH, Ranker, best_of, likeness, team, write
from tests.processes import wait_until
from workflow import audit, campaigns, exporting, jobs
from workflow.assignments import Reason


@pytest.mark.parametrize(
    "labels",
    [pytest.param("references", marks=pytest.mark.postgres), pytest.param("ballots", marks=pytest.mark.sqlite)],
)
def test_a_live_campaign_learns_stops_early_and_drops_a_poor_translator(qcluster, labels):
    settings = {"policy": "threshold", "delta": 0.9, "calibration_size": 24, "keep_top_percent": 60, "first_k": 10}
    campaign = best_of(70, references=24 * (labels == "references"), launch=False, ballots_wanted=2, **settings)
    *_, poor = crowd = team(campaign)
    rankers = [Ranker(campaign) for _ in range(2 * (labels == "ballots"))]
    campaign = campaigns.launch(campaign)
    everyone, chance = crowd + rankers, Random(0)

    def work_while(condition):
        while condition() and sum(worker.work() for worker in chance.sample(everyone, len(everyone))):
            pass
        return not condition()

    unranked = campaign.segments.filter(calibration=True, status__in=["waiting", "translating", "ranking"])
    wait_until(lambda: work_while(unranked.exists), seconds=120)
    wait_until(lambda: campaign.quality_models.exists() and poor.standing().filtered, seconds=120)
    written_by_poor = poor.member.translations.count()
    wait_until(lambda: work_while(lambda: not campaigns.is_finished(campaign)), seconds=120)

    assert campaign.quality_models.earliest("version").labels == labels
    assert (poor.next().reason, poor.member.translations.count()) == (Reason.FILTERED, written_by_poor)
    assert {segment.translations.count() for segment in campaign.segments.filter(calibration=True)} == {4}
    others = campaign.segments.filter(calibration=False)
    assert fmean(segment.translations.count() for segment in others) < 3
    assert all(segment.decisions.latest("pk").model for segment in others)
    rows = [json.loads(line) for line in b"".join(exporting.export(campaign, "jsonl", None).chunks).splitlines()]
    kept = campaign.segments.filter(translations__chosen=True).order_by("pk")
    assert [(row["translation"], row["score"]) for row in rows] == [
        (text, pytest.approx(score, abs=1e-3))
        for text, score in kept.values_list("translations__text", "translations__score")
    ]
    assert len(rows) == 70
    assert fmean(likeness(row["source"], row["translation"]) / len(TRUTH[row["source"]].split()) for row in rows) > 0.9
    assert audit.faults() == []


WEB_PROCESS = """
import sys
from crowdplatform.wsgi import application
from django.urls import get_resolver
from marketplace.models import Campaign
from tests.best_of.crowd import Ranker, team
from workflow import readiness
from workflow.quality import filtering, status

get_resolver().url_patterns
campaign = Campaign.objects.get()
crowd = team(campaign)
assert all(worker.work() for worker in [*crowd[:4], Ranker(campaign)])
status.describe(campaign), readiness.gaps(campaign), filtering.override(crowd[0].standing(), "")
assert campaign.segments.get().status == "scoring"
print([name for name in ("sklearn", "scipy", "ranking.quality.model") if name in sys.modules])
"""


def test_a_web_process_neither_scores_nor_imports_what_does(site_env):
    campaign = best_of(launch=False, policy="adaptive", ballots_wanted=1, keep_top_percent=50)
    people.invite(campaign, [Role.RANKER])
    campaigns.launch(campaign)
    web = subprocess.run([sys.executable, "-c", WEB_PROCESS], env=site_env, capture_output=True, text=True)
    assert web.stdout == "[]\n", web.stderr


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_ballots_and_scoring_jobs_at_once_settle_each_segment_once():
    campaign = best_of(segments=6, launch=False, ballots_wanted=3, max_translations=2)
    rankers = [Ranker(campaign) for _ in range(6)]
    campaigns.launch(campaign)
    write(campaign, *[f"texto {number}" for number in range(12)])

    def rank_and_score(ranker):
        while ranker.work():
            jobs.run_waiting()
        connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(rank_and_score, rankers))
    assert campaign.leases.filter(role=Role.RANKER, state="answered").count() == 18
    assert [(segment.status, segment.decisions.count()) for segment in campaign.segments.all()] == [("accepted", 1)] * 6
    assert audit.faults() == []
