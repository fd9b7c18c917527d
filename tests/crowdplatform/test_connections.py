import pytest
from django.db import close_old_connections, connection

from crowdplatform import connections

pytestmark = [pytest.mark.postgres, pytest.mark.django_db(transaction=True)]


@pytest.fixture(autouse=True)
def _kept_connection(monkeypatch):
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", 600)
    monkeypatch.setattr(connection, "trusted_until", 0, raising=False)
    connection.close()
    connection.ensure_connection()


def ask(client):
    # A server does this before each request, and the test client does not.
    close_old_connections()
    return client.get("/healthz").status_code


def test_a_connection_that_the_server_ended_between_requests_is_replaced(client, monkeypatch):
    monkeypatch.setattr(connections, "TRUSTED_FOR_SECONDS", 0)
    assert ask(client) == 200
    with connection.copy().temporary_connection() as other:
        other.execute("SELECT pg_terminate_backend(%s, 5000)", [connection.connection.info.backend_pid])
    assert ask(client) == 200


def test_jit_is_off_without_a_start_up_option_that_a_pooler_would_refuse():
    assert connection.connection.execute("SHOW jit").fetchone() == ("off",)
    assert "options" not in connection.connection.info.get_parameters()


def test_a_burst_of_requests_tests_the_connection_once(client, monkeypatch):
    monkeypatch.setattr(connections, "TRUSTED_FOR_SECONDS", 60)
    checks = []
    monkeypatch.setattr(connection, "is_usable", lambda: checks.append(1) or True)
    for _ in range(3):
        assert ask(client) == 200
    assert len(checks) == 1
