"""What must hold for each operation in the schema, so that a new one is covered without a new test."""

import json
import os

import pytest
import schemathesis
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, connection, transaction
from django.test.utils import CaptureQueriesContext
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from crowdplatform.wsgi import application
from tests.api.busy import busy_campaign
from tests.api.client import Api
from tests.world import make_admin, make_campaign

pytestmark = pytest.mark.django_db

CHECKS = [
    schemathesis.checks.not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]


@pytest.fixture
def schema(client):
    return client.get("/api/v1/schema/").json()


def operations(schema):
    for path, methods in schema["paths"].items():
        for method in methods:
            yield method, path.removeprefix("/api/v1/")


def test_the_schema_is_valid_and_made_without_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")


def test_an_admin_reaches_no_row_through_a_campaign_of_their_own(schema):
    """The site-wide walk sends empty bodies, which fail before the row is looked for."""
    busy = busy_campaign()
    own = make_campaign(manager=(other_admin := make_admin()))
    outsider, ids = Api(other_admin), busy.ids | {"campaign": own.pk}
    for method, path in operations(schema):
        if path.startswith("campaigns/{campaign}/") and path.count("{") > 1:
            assert outsider.send(method, path.format(**ids), body_for(path)).status_code == 404, path
    assert [row["id"] for row in outsider.get("campaigns/")["results"]] == [own.pk]
    body = {"name": "Mine", "source_language": "en", "target_language": "es", "budget": "1"}
    assert Api(busy.translator.user).refusal("post", "campaigns/", **body) == (403, "permission_denied")


# By an address's last part: a body that is valid, so that the request gets as far as looking for its row.
BODIES = {
    "suspend": {"role": "translator"},
    "restore": {"role": "translator"},
    "places": {"places": 3},
    "filter": {"override": "keep"},
    "bonuses": {"amount": "1", "reason": "Thanks", "key": "a"},
    "gold": {"is_right": True},
    "{item}": {"is_right": True},
    "decide": {"verdict": "dismiss"},
    "settle": {"outcome": "left"},
}


def body_for(path):
    if path.endswith("correct/"):
        return {"text": "Hola"} if "segments" in path else {"answer": "no"}
    return BODIES.get(path.split("/")[-2])


def test_every_operation_on_a_row_works(schema):
    busy = busy_campaign()
    api = Api(busy.admin)
    for method, path in operations(schema):
        if path.startswith("campaigns/{campaign}/") and (path.count("{") > 1 or method == "get"):
            with transaction.atomic():
                response = api.send(method, path.format(**busy.ids), body_for(path))
                assert response.status_code in (200, 201, 204), response.content
                transaction.set_rollback(True)


def test_no_list_is_empty_or_makes_a_query_for_each_row(schema):
    busy = busy_campaign()
    api = Api(busy.admin)
    api.get("me/")
    lists = [
        path.format(**busy.ids).removeprefix("/api/v1/")
        for path, methods in schema["paths"].items()
        if "{campaign}" in path and "/me/" not in path and "limit" in json.dumps(methods.get("get"))
    ]
    assert len(lists) > 15
    for path in lists:
        counts = []
        for limit in (1, 100):
            with CaptureQueriesContext(connection) as queries:
                assert api.get(f"{path}?limit={limit}")["results"], path
            counts.append(len(queries))
        assert counts[0] == counts[1], path


def test_a_worker_can_fetch_no_gold_that_they_have_not_missed_and_nobody_else(schema):
    busy = busy_campaign()
    api, fetched = Api(busy.validator.user), ""
    for method, path in operations(schema):
        if method == "get":
            fetched += api.send("get", path.format(**busy.ids)).getvalue().decode()
    missed = busy.validator.member.gold_answers.exclude(contested_at=None).get().gold
    assert missed.source in fetched
    others = busy.campaign.members.exclude(pk=busy.validator.member.pk)
    secrets = [
        busy.campaign.seed,
        *busy.campaign.gold_units.exclude(source=missed.source).values_list("source", flat=True),
        *(name for member in others for name in (member.pseudonym, f'"{member.user.username}"')),
    ]
    assert [secret for secret in secrets if secret in fetched] == []


def site(environ, start_response):
    """The test's client, unlike a real one, has no address and cannot unzip what it asks for."""
    return application(environ | {"REMOTE_ADDR": "127.0.0.1", "HTTP_ACCEPT_ENCODING": ""}, start_response)


@pytest.fixture
def one_connection():
    """As Django's test client does, or each request would close the test's transaction."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.mark.usefixtures("one_connection")
def test_schemathesis_finds_no_server_error(request, subtests):
    """A long run: API_EXAMPLES=200 API_SEED=2 pytest tests/api -k schemathesis"""
    request.getfixturevalue("settings").API_REQUESTS_PER_MINUTE = 10**9
    busy = busy_campaign()
    api = Api(busy.admin)
    real_ids = busy.ids | {"token_id": api.token.pk}
    for result in schemathesis.openapi.from_wsgi("/api/v1/schema/", site).get_all_operations():
        operation = result.ok()

        @seed(int(os.environ.get("API_SEED", 1)))
        @settings(
            max_examples=int(os.environ.get("API_EXAMPLES", 3)),
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
            database=None,
            deadline=None,
        )
        @given(
            st.one_of([operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]),
            st.integers(0, 9),
        )
        def holds(case, chance):
            # Random ids would stop nearly every request at a 404.
            if chance < 9 and case.path_parameters:
                case.path_parameters = {name: real_ids[name] for name in case.path_parameters}
            with transaction.atomic():
                case.call_and_validate(headers={"Authorization": f"Bearer {api.secret}"}, checks=CHECKS)
                transaction.set_rollback(True)

        with subtests.test(operation.label):
            holds()
