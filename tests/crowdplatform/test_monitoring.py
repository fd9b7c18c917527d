import json
import logging
import traceback
from datetime import timedelta

import pytest
from django.db import connection
from prometheus_client.parser import text_string_to_metric_families

from crowdplatform import admins
from crowdplatform.logs import JsonFormatter
from marketplace import clock
from marketplace.models import Budget, Campaign
from workflow import jobs

pytestmark = pytest.mark.django_db


def test_a_silent_job_runner_fails_readiness_but_not_health(client):
    with clock.virtual() as time:
        jobs.beat()
        assert client.get("/readyz").status_code == 200
        time.advance(timedelta(minutes=10))
        assert client.get("/readyz").status_code == 503
        health = client.get("/healthz")
        assert (health.status_code, health.json()["jobs"]) == (200, "down")


def test_metrics_need_the_token(client, settings):
    assert client.get("/metrics", HTTP_AUTHORIZATION="Bearer ").status_code == 404
    settings.METRICS_TOKEN = "sesame"
    assert client.get("/metrics", HTTP_AUTHORIZATION="Bearer guess").status_code == 401
    campaign = Campaign.objects.create(name="news")
    Budget.objects.create(campaign=campaign, total=5_000_000, committed=1_500_000)

    text = client.get("/metrics", HTTP_AUTHORIZATION="Bearer sesame").text
    samples = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert samples["crowdplatform_budget_left", str(campaign.pk)] == 3.5
    assert samples["crowdplatform_job_runner_up",] == 0
    assert samples["crowdplatform_request_seconds_count", "/metrics", "401"] >= 1


def test_logs_hold_no_token_address_or_value(client, caplog):
    link = admins.new_admin_link()
    caplog.set_level(logging.INFO, "crowdplatform.requests")
    client.raise_request_exception = False

    def fail(*arguments):
        raise ValueError("ada@example.org")

    client.get(link, REMOTE_ADDR="192.0.2.7")
    with connection.execute_wrapper(fail):
        client.get(link, REMOTE_ADDR="192.0.2.7")

    lines = [JsonFormatter().format(record) for record in caplog.records]
    page, error, failed_page = map(json.loads, lines)
    assert (page["route"], page["status"], failed_page["status"]) == ("/site/admin/<slug:token>/", 200, 500)
    assert error["error"] == "ValueError"
    assert error["traceback"][-1].endswith(" fail")
    for private in (link.split("/")[-2], "192.0.2.7", "ada@example.org"):
        assert private not in "".join(lines)


def test_a_failed_job_is_logged_without_its_errors_text():
    try:
        int("ada@example.org")
    except ValueError as error:
        message = f"Failed 'workflow.jobs.run' (name) - {error} : {traceback.format_exc()}"
    line = JsonFormatter().format(logging.makeLogRecord({"name": "django-q", "msg": message, "levelname": "ERROR"}))
    assert json.loads(line)["error"] == "ValueError"
    assert "ada@example.org" not in line
