import pytest
from django.core.signals import request_started
from django.db import connection

from crowdplatform import connections
from marketplace.models import Campaign

pytestmark = [pytest.mark.postgres, pytest.mark.django_db(transaction=True)]


@pytest.fixture(autouse=True)
def _kept_connection(monkeypatch):
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", 600)
    monkeypatch.setattr(connection, "trusted_until", 0, raising=False)
    connection.close()
    connection.ensure_connection()


def test_a_connection_that_the_server_ended_between_requests_is_replaced(monkeypatch):
    monkeypatch.setattr(connections, "TRUSTED_FOR_SECONDS", 0)
    request_started.send(None)
    with connection.copy().temporary_connection() as other:
        other.execute("SELECT pg_terminate_backend(%s, 5000)", [connection.connection.info.backend_pid])
    request_started.send(None)
    assert Campaign.objects.count() == 0


def test_jit_is_off_without_a_start_up_option_that_a_pooler_would_refuse():
    assert connection.connection.execute("SHOW jit").fetchone() == ("off",)
    assert "options" not in connection.connection.info.get_parameters()


def test_a_burst_of_requests_tests_the_connection_once(monkeypatch):
    monkeypatch.setattr(connections, "TRUSTED_FOR_SECONDS", 60)
    checks = []
    monkeypatch.setattr(connection, "is_usable", lambda: checks.append(1) or True)
    for _ in range(3):
        request_started.send(None)
        Campaign.objects.count()
    assert len(checks) == 1
