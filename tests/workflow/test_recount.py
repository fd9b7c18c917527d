from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from marketplace.errors import Refused
from marketplace.models import Role
from tests.world import Worker, make_admin, make_campaign, validators
from workflow import campaigns, deciding, exporting, jobs, sweep, workers
from workflow.assignments import Reason
from workflow.models import JobRequest, Recount
from workflow.reports.progress import progress

pytestmark = pytest.mark.django_db


@pytest.fixture
def voter(monkeypatch):
    """The one validator on whom all three segments of a finished campaign rest."""
    monkeypatch.setattr(deciding, "ANSWERS_A_BATCH", 2)
    campaign = make_campaign(3, votes_wanted=1)
    translator, (judge,) = Worker(campaign, Role.TRANSLATOR), validators(campaign, 1)
    for _ in range(3):
        translator.translate()
        judge.vote()
    assert looks_finished(campaign)
    return judge.standing()


def looks_finished(campaign):
    is_told = Worker(campaign, Role.TRANSLATOR).next().reason == Reason.FINISHED
    return is_told or campaigns.is_finished(campaign) or progress(campaign).is_done


def segments(voter, field):
    return list(voter.campaign.segments.order_by("pk").values_list(field, flat=True))


def test_a_suspension_leaves_the_segments_to_the_job_and_the_campaign_unfinished(voter):
    with CaptureQueriesContext(connection) as queries:
        workers.suspend(voter)
    assert not [query for query in queries if "marketplace_segment" in query["sql"]]
    marked = []
    while Recount.objects.exists():
        assert not looks_finished(voter.campaign)
        deciding._recount_batch(voter.campaign_id)
        marked.append(sum(segments(voter, "pending")))
    assert marked == [2, 3, 3]
    assert not looks_finished(voter.campaign)
    jobs.run_waiting()
    assert segments(voter, "status") == ["validating"] * 3


@pytest.mark.parametrize("batches", [0, 1])
def test_the_sweep_finishes_a_recount_that_crashed(voter, batches):
    workers.suspend(voter)
    JobRequest.objects.all().delete()
    for _ in range(batches):
        deciding._recount_batch(voter.campaign_id)
    sweep.sweep()
    jobs.run_waiting()
    assert segments(voter, "status") == ["validating"] * 3
    assert not deciding.is_unsettled(voter.campaign)


def test_restoring_a_worker_in_the_middle_of_their_recount_undoes_all_of_it(voter):
    workers.suspend(voter)
    deciding._recount_batch(voter.campaign_id)
    deciding._decide_batch(voter.campaign_id)
    assert segments(voter, "status") == ["validating", "validating", "accepted"]
    workers.restore(voter)
    jobs.run_waiting()
    assert segments(voter, "status") == ["accepted"] * 3
    assert looks_finished(voter.campaign)


def test_a_worker_who_has_judged_nothing_leaves_the_campaign_finished(voter):
    workers.suspend(Worker(voter.campaign, Role.VALIDATOR).standing())
    assert looks_finished(voter.campaign)


@pytest.mark.parametrize("batches", [0, 3])
def test_no_corpus_leaves_while_more_is_in_doubt_than_one_turn_decides(voter, monkeypatch, batches):
    workers.suspend(voter)
    for _ in range(batches):
        deciding._recount_batch(voter.campaign_id)
    monkeypatch.setattr(jobs, "TURN_SECONDS", 0)
    with pytest.raises(Refused, match="being decided again"):
        exporting.export(voter.campaign, "jsonl")
    assert b"".join(exporting.export(voter.campaign, "mturk").chunks).count(b"Approved") == 6


def test_workers_are_not_sent_home_while_a_recount_waits(voter):
    other = Worker(voter.campaign, Role.VALIDATOR)
    assert other.next().reason == Reason.FINISHED
    workers.suspend(voter)
    assert other.next().reason == Reason.ALL_TAKEN


def test_the_console_says_why_the_corpus_has_to_wait(voter, monkeypatch, client):
    voter.campaign.managers.add(admin := make_admin())
    client.force_login(admin)
    workers.suspend(voter)
    monkeypatch.setattr(jobs, "TURN_SECONDS", 0)
    page = client.get(reverse("console:download", args=[voter.campaign_id]), follow=True)
    assert "being decided again" in page.text


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_a_change_of_standing_does_not_wait_for_the_batch_in_hand(voter):
    def restore():
        try:
            workers.restore(voter)
        finally:
            connection.close()

    workers.suspend(voter)
    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        deciding._recount_batch(voter.campaign_id)
        pool.submit(restore).result(timeout=10)
    jobs.run_waiting()
    assert looks_finished(voter.campaign)
