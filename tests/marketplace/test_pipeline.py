"""Writes that wait for the next statement must behave as if they had not waited, whatever goes wrong."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import psycopg
import pytest
from django.db import IntegrityError, InternalError, OperationalError, connection, transaction
from django.db.models import F, QuerySet

from marketplace import compiled
from marketplace.models import Budget, Segment
from marketplace.postgresql import pipeline
from marketplace.postgresql.base import MOST_WAITING
from marketplace.transactions import transactional
from tests.processes import wait_until
from tests.world import Worker, make_campaign
from workflow import work
from workflow.answers import Answer

pytestmark = [pytest.mark.postgres, pytest.mark.django_db(transaction=True)]


@compiled.write
def add_to_total(campaign_id: int, amount: int) -> compiled.Update:
    return Budget.objects.filter(pk=campaign_id), {"total": F("total") + amount}


@compiled.select
def totals(campaign_id: int, *, lock: bool = False) -> QuerySet[Budget, int]:
    rows = Budget.objects.filter(pk=campaign_id).values_list("total", flat=True)
    return rows.select_for_update() if lock else rows


@pytest.fixture
def pk():
    return make_campaign(0, "0", launch=False).pk


@pytest.fixture
def other():
    """A second connection to the same database."""
    with psycopg.connect(connection.connection.info.dsn, autocommit=True) as second:
        yield second


def stored(other):
    return other.execute("SELECT total FROM marketplace_budget").fetchone()[0]


def test_a_write_outside_a_transaction_does_not_wait(pk, other):
    add_to_total(pk, 3)
    assert stored(other) == 3


def test_any_mix_of_writes_reads_and_savepoints_keeps_what_was_not_undone(pk, other):
    def block(chance, total, depth):
        with transaction.atomic():
            for step in chance.choices(["write", "write", "compiled", "orm", "nest"], k=chance.randrange(6)):
                if step == "write":
                    add_to_total(pk, amount := chance.randrange(1, 10**6))
                    total += amount
                elif step == "nest" and depth < 3:
                    with suppress(LookupError):
                        total = block(chance, total, depth + 1)
                elif step != "nest":
                    assert total == (totals(pk)[0] if step == "compiled" else Budget.objects.get().total)
            if chance.random() < 0.3:
                raise LookupError
        return total

    total = 0
    for seed in range(200):
        with suppress(LookupError):
            total = block(Random(seed), total, 0)
        assert stored(other) == total
    assert total


def test_only_so_many_writes_wait(pk, other):
    with transaction.atomic():
        for _ in range(3 * MOST_WAITING):
            add_to_total(pk, 1)
            assert len(connection.pipeline.waiting) <= MOST_WAITING
    assert stored(other) == 3 * MOST_WAITING


def test_a_write_that_fails_at_the_commit_undoes_the_rest(pk, other):
    with pytest.raises(IntegrityError, match="within_budget"), transaction.atomic():
        add_to_total(pk, 5)
        add_to_total(pk, -6)
        # Never prepared, since the server skips what follows an error.
        compiled.add(Segment, campaign_id=pk, external_id="a", source="a", fingerprint=1)
    assert (stored(other), Segment.objects.count()) == (0, 0)
    compiled.add(Segment, campaign_id=pk, external_id="a", source="a", fingerprint=1)
    assert Segment.objects.count() == 1


def test_a_failed_write_cannot_be_swallowed_by_the_code_that_meets_it(pk):
    with pytest.raises(InternalError), transaction.atomic():
        add_to_total(pk, -1)
        with suppress(IntegrityError):
            totals(pk)


def test_text_larger_than_the_sockets_buffers_goes_both_ways(pk):
    text = "é" * 5_000_000
    row = compiled.insert(Segment(campaign_id=pk, external_id="a", source=text, fingerprint=1))
    assert compiled.get(Segment, row.pk).source == text


def test_a_lost_connection_is_an_error_and_the_next_transaction_has_a_new_one(pk, other):
    with pytest.raises(OperationalError), transaction.atomic():
        totals(pk)
        add_to_total(pk, 1)
        other.execute("SELECT pg_terminate_backend(%s, 5000)", [connection.connection.info.backend_pid])
    transactional(add_to_total)(pk, 2)
    assert stored(other) == 2


def test_a_job_that_times_out_while_waiting_leaves_no_reply_for_the_next_statement(pk, other):
    def time_out(*_):
        raise TimeoutError

    usual = signal.signal(signal.SIGALRM, time_out)
    try:
        with other.transaction():
            other.execute("UPDATE marketplace_budget SET total = 7")
            signal.setitimer(signal.ITIMER_REAL, 0.2)
            with pytest.raises(TimeoutError), transaction.atomic():
                totals(pk, lock=True)
    finally:
        signal.signal(signal.SIGALRM, usual)
    assert (totals(pk + 1), totals(pk)) == ([], [7])


def test_the_loser_of_a_deadlock_in_its_commit_runs_again(pk, other):
    second, attempts = make_campaign(0, "0", launch=False).pk, []

    @transactional
    def both():
        attempts.append(1)
        add_to_total(pk, 1)
        add_to_total(second, 1)

    def in_its_own_connection():
        both()
        connection.close()

    with ThreadPoolExecutor(1) as pool, other.transaction():
        other.execute("SET LOCAL deadlock_timeout = '1min'")
        other.execute("UPDATE marketplace_budget SET total = total + 10 WHERE campaign_id = %s", [second])
        done = pool.submit(in_its_own_connection)
        wait_until(lambda: other.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone())
        other.execute("UPDATE marketplace_budget SET total = total + 10 WHERE campaign_id = %s", [pk])
    done.result()
    assert (len(attempts), totals(pk), totals(second)) == (2, [11], [11])


def test_a_vote_locks_the_budget_in_the_message_that_commits_it(monkeypatch):
    campaign = make_campaign(2)
    author, judge, sent = Worker(campaign), Worker(campaign, "validator"), []
    author.translate()
    author.translate()
    task, send = judge.next(), pipeline.Pipeline.send

    def note(self):
        sent.append([statement.text.decode() for statement, _values in self.waiting])
        return send(self)

    monkeypatch.setattr(pipeline.Pipeline, "send", note)
    work.submit_and_continue(judge.user, campaign.pk, task.role, task.lease, Answer(is_yes=True))
    *earlier, change, commit = [text for message in sent for text in message]
    assert sent[-1] == [change, commit]
    assert (change.split()[:2], commit) == (["UPDATE", '"marketplace_budget"'], "COMMIT")
    assert not any(text.startswith('UPDATE "marketplace_budget"') for text in earlier)
