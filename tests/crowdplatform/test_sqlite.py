import sqlite3
import threading
from contextlib import closing

import pytest
from django.db import OperationalError, connection, transaction

from marketplace.models import User

pytestmark = [pytest.mark.sqlite, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def other_writer():
    with closing(sqlite3.connect(connection.settings_dict["NAME"], check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield other


@pytest.mark.parametrize("write", [User.objects.create, transaction.atomic(User.objects.create)])
def test_a_write_waits_for_its_turn(other_writer, write):
    threading.Timer(0.3, other_writer.commit).start()
    write(username="ada")
    assert User.objects.count() == 1


def test_waiting_ends_at_the_timeout(other_writer, monkeypatch):
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0.2)
    with pytest.raises(OperationalError, match="locked"):
        User.objects.create(username="ada")


def test_commits_are_durable():
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        assert cursor.execute("PRAGMA synchronous").fetchone() == (2,)
