"""A campaign of any size and age: `python -m benchmarks.loads.population`, on the environment's database.

Past work is a few segments that go through the real workflow, whose rows are then copied in SQL. Reads the
arguments of `build` as JSON, and prints the campaign's id and its users' credentials.
"""

import json
import math
import os
import random
import sys
from dataclasses import asdict
from itertools import count

import django
from django.apps import apps

if not apps.ready:
    os.environ["DJANGO_SETTINGS_MODULE"] = "crowdplatform.settings"
    django.setup()

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Max, Model, Sum
from django.test import Client

from benchmarks.loads import sentences
from crowdplatform import schema
from formats.streams import batches
from marketplace import tokens
from marketplace.models import Budget, Campaign, GoldAnswer, Lease, LedgerEntry, Role, Segment, Task
from marketplace.text import fingerprint
from tests.world import Worker, make_admin, make_campaign
from translation.models import Translation
from validation.models import Vote
from workflow import gold, jobs
from workflow.answers import Answer
from workflow.assignments import Assignment, Question

WORK = [Segment, Task, Lease, Translation, Vote, LedgerEntry]
GOLD_UNITS = 2000
TEMPLATE_SEGMENTS = 40

numbers = count(1)
chance = random.Random(0)


def build(
    segments: int, users: int, translators: int, finished: float = 0, history: int = 0, **settings: object
) -> dict:
    schema.migrate()
    policy = settings.pop("policy", None) or Campaign().policy
    campaign = make_campaign(0, "10000000", launch=False, manager=make_admin(), name="load", policy=policy)
    sources = [sentences.source(-number) for number in range(1, GOLD_UNITS + 1)]
    pairs = [(source, number % 2 == 0) for number, source in enumerate(sources)]
    gold.add(campaign, [gold.pair(text, sentences.translation(text, right), right, "Seats.") for text, right in pairs])
    # Past work waits for nobody, and has no gold to copy, because a worker sees each gold unit only once.
    off = dict.fromkeys(["vote_gold_percent", "translation_gold_percent", "head_start_minutes"], 0)
    Campaign.objects.update(status="running", launched_at=campaign.created_at, quiz_size=Campaign().quiz_size, **off)
    campaign.refresh_from_db()

    crowd = hire(campaign, users, translators)
    past = hire(campaign, 16, 4) if finished else []
    done = finish(campaign, past, wanted_segments=round(segments * finished)) if finished else 0
    if history:
        finish(campaign, crowd, wanted_answers=history)
        add_gold_answers(campaign, crowd, history // 10)
    add_segments(campaign, segments - done)
    Campaign.objects.update(**{name: getattr(Campaign(), name) for name in off} | settings)
    campaign.standings.filter(member__in=[worker.member for worker in past]).update(active_at=None, leased_at=None)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # What autovacuum and the checkpointer would long have done.
            cursor.execute("VACUUM ANALYZE")
            cursor.execute("CHECKPOINT")
    return {"campaign": campaign.pk, "users": [credentials(worker) for worker in crowd]}


def hire(campaign: Campaign, users: int, translators: int) -> list[Worker]:
    return [Worker(campaign, Role.TRANSLATOR if seat < translators else Role.VALIDATOR) for seat in range(users)]


def add_segments(campaign: Campaign, how_many: int) -> None:
    for batch in batches((next(numbers) for _ in range(how_many)), 5000):
        texts = {f"s{number}": sentences.source(number) for number in batch}
        Segment.objects.bulk_create(
            Segment(campaign=campaign, external_id=name, source=text, fingerprint=fingerprint(text))
            for name, text in texts.items()
        )


def answer_to(task: Assignment) -> Answer:
    if task.question == Question.VOTE:
        return Answer(is_yes=sentences.is_right(task.source, task.candidates[0]))
    is_yes = task.pair and sentences.is_right(task.pair.source, task.pair.translation)
    return Answer(text=sentences.translate(task.source, chance), is_yes=is_yes, confirmed=True)


def answer(worker: Worker) -> bool:
    task = worker.next()
    if not isinstance(task, Assignment):
        return False
    worker.submit(task, **asdict(answer_to(task)))
    return True


def finish(campaign: Campaign, workers: list[Worker], wanted_segments: int = 0, wanted_answers: int = 0) -> int:
    """Have these workers finish so many segments, or give so many answers each on average. Returns the segments."""
    before = last_ids()
    add_segments(campaign, TEMPLATE_SEGMENTS)
    while sum(map(answer, workers)):
        jobs.run_waiting()
    answers_each = Lease.objects.filter(segment__gt=before[Segment]).count() / len(workers)
    rounds = max(wanted_segments // TEMPLATE_SEGMENTS, math.ceil(wanted_answers / answers_each), 1)
    if rounds > 1:
        copy_work(before, rounds - 1)
    count_spent()
    return rounds * TEMPLATE_SEGMENTS


def add_gold_answers(campaign: Campaign, workers: list[Worker], each: int) -> None:
    """Right answers to hidden gold, paid. Half of the units are left for the run."""
    for worker in workers:
        whose = {"campaign": campaign, "member": worker.member}
        units = campaign.gold_units.exclude(leases__member=worker.member)[: min(each, GOLD_UNITS // 2)]
        ended = {"kind": "gold", "state": "answered", "ended_at": campaign.created_at, "price": campaign.vote_price}
        leases = Lease.objects.bulk_create(Lease(**whose, **ended, role=worker.roles[0], gold=unit) for unit in units)
        GoldAnswer.objects.bulk_create(
            GoldAnswer(member=worker.member, gold=lease.gold, lease=lease, given=lease.gold.answer) for lease in leases
        )
        LedgerEntry.objects.bulk_create(
            LedgerEntry(**whose, key=f"lease:{lease.pk}", kind="answer", amount=lease.price, lease=lease)
            for lease in leases
        )
    count_spent()


def count_spent() -> None:
    Budget.objects.update(committed=LedgerEntry.objects.aggregate(sum=Sum("amount"))["sum"])


def last_ids() -> dict[type[Model], int]:
    return {model: model.objects.aggregate(last=Max("pk"))["last"] or 0 for model in WORK}


def copy_work(before: dict[type[Model], int], copies: int) -> None:
    """Repeat the rows made since `before`, less the quizzes and gold, with their ids and references moved along."""
    stride = {model: last - before[model] for model, last in last_ids().items()}
    on_postgres = connection.vendor == "postgresql"
    subject = f"subject + CASE WHEN role = 'validator' THEN n * {stride[Translation]} ELSE 0 END"
    special = {
        "external_id": "external_id || '-' || n",
        "fingerprint": "fingerprint / 2 + n",
        "key": f"'lease:' || (lease_id + n * {stride[Lease]})",
        "token": "gen_random_uuid()" if on_postgres else "lower(hex(randomblob(16)))",
        "subject": subject,
        "gold_id": "NULL",
    }
    only = {
        Lease: "task_id IS NOT NULL",
        LedgerEntry: f"lease_id IN (SELECT id FROM {Lease._meta.db_table} WHERE task_id IS NOT NULL)",
    }
    with transaction.atomic(), connection.cursor() as cursor:
        if on_postgres:
            # Checking tens of millions of foreign keys would take longer than everything else.
            cursor.execute("SET LOCAL session_replication_role = replica")
        for model in WORK:
            values = {}
            for field in model._meta.concrete_fields:
                moved = stride.get(model if field.primary_key else field.related_model)
                plain = f'"{field.column}" + n * {moved}' if moved else f'"{field.column}"'
                values[f'"{field.column}"'] = special.get(field.column, plain)
            table = model._meta.db_table
            cursor.execute(
                f"WITH RECURSIVE rounds(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM rounds WHERE n < {copies}), "
                f"template AS MATERIALIZED (SELECT * FROM {table} "
                f"WHERE id > {before[model]} AND {only.get(model, 'TRUE')} ORDER BY id) "
                f"INSERT INTO {table} ({', '.join(values)}) "
                f"SELECT {', '.join(values.values())} FROM rounds CROSS JOIN template"
            )
        for statement in connection.ops.sequence_reset_sql(no_style(), WORK):
            cursor.execute(statement)


def credentials(worker: Worker) -> dict[str, str]:
    client = Client()
    client.force_login(worker.user)
    _, token = tokens.create(worker.user, "load")
    return {"role": worker.roles[0], "session": client.cookies["sessionid"].value, "token": token}


if __name__ == "__main__":
    print(json.dumps(build(**json.load(sys.stdin))))
